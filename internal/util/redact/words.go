package redact

import (
	"strings"
	"unicode"
)

// followers holds, for each letter from a to z, those that commonly follow it in English and in programs' names.
// They make 97 in 100 of the pairs in real keys, and about half of the pairs in random text.
var followers = [26]string{
	"bcdefgiklmnprstuvwxyz", "aeijlorsuy", "acehiklorstuy", "abdegilmoprsuy", "abcdefgiklmnopqrstuvwxy", "aefilorstuy",
	"aeghilnorsu", "aeiortuy", "abcdefgklmnoprstvxz", "aeo", "aeiosu", "abdeilopstuvy", "abeilmopsuy",
	"acdefgiklnostuvy", "abcdfgiklmnoprstuvwxy", "adeghiloprstuy", "lu", "abcdefgiklmnoprstuvy", "acehiklmopqstuwy",
	"acehilmoprstuwy", "abcdefgilmnprst", "aeio", "aehinors", "ceipty", "amnpst", "aeio",
}

// abbreviations are what names use so often that they count as words, also inside one: "sslmode", "jwtsecret".
var abbreviations = byInitial(`https http html smtp grpc jdbc json amqp mqtt ldap oidc rbac etcd fqdn uuid hdfs tsdb jaas jwks
	kafka nginx mysql helm tls ssl xml cpu gpu dns ssh jks cfg tcp udp ftp txt pvc src crt cnf jvm jwt jmx svc ttl sql rpc crd gcp
	gcs gke aws kms sms php nfs msg cmd tmp dsn csv pwd psk pdb cdn vpn vpc npm rabbitmq htpasswd influx algorithm width linux authn`)

// lexicon holds words in lower case by their first character.
type lexicon [256][]string

func byInitial(words string) *lexicon {
	var l lexicon
	for word := range strings.FieldsSeq(words) {
		l[word[0]] = append(l[word[0]], word)
	}
	return &l
}

// lengthAt is the length of the first word that text starts with, in any case, or 0.
func (l *lexicon) lengthAt(text string) int {
	for _, word := range l[unicode.ToLower(rune(text[0]))] {
		if len(text) >= len(word) && strings.EqualFold(text[:len(word)], word) {
			return len(word)
		}
	}
	return 0
}

// shortWords are too short to tell from chance. They neither count for a name nor against it.
var shortWords = strings.Fields("io id ca db ip to on no in as is of up vm ha dn by my gc ui pg fs ns at os if lb mq pw or tz")

// isPronounceable reports whether a word of letters reads as language.
func isPronounceable(word string) bool {
	const shortest = 3
	if len(word) < shortest {
		return false
	}
	word = strings.ToLower(word)
	odd, vowels, pairs := 0, 0, 0
	before := byte(0)
	for rest := word; rest != ""; {
		known := abbreviations.lengthAt(rest)
		if known > 0 {
			rest = rest[known:]
			vowels += known / shortest
			before = 0
			continue
		}
		if before != 0 {
			pairs++
			if strings.IndexByte(followers[before-'a'], rest[0]) < 0 {
				odd++
			}
		}
		if strings.IndexByte("aeiouy", rest[0]) >= 0 {
			vowels++
		}
		before = rest[0]
		rest = rest[1:]
	}
	// Each joint of a compound such as "jobmanager" may make an odd pair.
	const pairsPerJoint, lettersPerVowel = 7, 6
	return odd <= (pairs+2)/pairsPerJoint && vowels*lettersPerVowel >= len(word)-1
}
