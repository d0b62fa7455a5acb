package text

import (
	"regexp"
	"slices"
	"strings"
)

// People choose a password or a signing secret, so any words may be one. A hosted service issues its keys and tokens
// at random, so words in their place only say what belongs there.
var (
	// issuers leaves out AWS, since MinIO takes a chosen password under the same variables.
	issuers = set(`alipay aliyun anthropic azure brevo clerk cloudflare cloudinary cohere dashscope datadog deepseek digitalocean dingtalk
		discord dropbox facebook feishu firebase gcp gemini github google groq hf huggingface kakao linkedin mailchimp mailgun mapbox
		microsoft mistral naver newrelic notion openai openrouter openweather oss pagerduty payment paypal pinecone postmark razorpay
		recaptcha resend sendgrid sentry shopify slack sms spotify stripe tavily telegram twilio twitter wechat whatsapp youtube`)
	// chosenWords mark the keys whose values people choose, whatever service they are for.
	chosenWords = set("jwt session cookie signing encryption verify webhook minio")
	// As in shop-api-key and MYACCESSTOKEN.
	describesIssued = regexp.MustCompile(`(?i)((api|consumer)[_-]?secret|(api|access|consumer|licen[sc]e)[_-]?(key|token)|^sk[_-][a-z_-]+)$`)
	// As in super-secret-api-key.
	soundsChosen = regexp.MustCompile(`(?i)(secret|secure|pass)[a-z]*[_-]?(api|access)`)
)

// standsForIssued reports whether a literal only stands in for a key or a token that a service issues.
func standsForIssued(parent, key, value string, kind Kind) bool {
	if !isMadeUp(value, kind) || !hasSuffixFold(key, "key", "token", "secret") {
		return false
	}
	words := append(Split(parent), Split(key)...)
	if slices.ContainsFunc(words, chosenWords.Has) {
		return false
	}
	return slices.ContainsFunc(words, issuers.Has) || describesIssued.MatchString(value) && !soundsChosen.MatchString(value)
}

// isMadeUp reports whether a person typed a value: it is words, or its digits count up.
func isMadeUp(value string, kind Kind) bool {
	const longestWord = 12
	switch kind {
	case Term, Name:
		return !strings.ContainsAny(value, "0123456789") || strings.Contains(value, "123")
	case Word:
		return len(value) <= longestWord
	case Mixed, Number:
		return strings.Contains(value, "123")
	case Random:
		return strings.Contains(value, "12345678")
	default:
		return false
	}
}
