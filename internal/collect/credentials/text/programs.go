package text

import "regexp"

// passwordOption is how a program takes a password, other than by a flag that says so.
type passwordOption struct {
	// example is a command whose password starts with "pw". A test holds the option to it.
	example  string
	programs *regexp.Regexp
	flags    []string
	// attached is set where the value must follow the flag without a space.
	attached bool
	// pair is the sign between the two, where the value is a user and a password.
	pair string
	// after, when set, is a word that must come first. With no flags, the password stands that many words after it,
	// and no option stands between the two.
	after    string
	distance int
}

func programs(names string) *regexp.Regexp { return regexp.MustCompile("^(" + names + ")$") }

var passwordOptions = []passwordOption{
	{example: "mysql -ppw-1", programs: programs(`mysql\w*|mariadb[\w-]*|7z[ar]?|unrar`), flags: []string{"-p"}, attached: true},
	{example: "curl -u a:pw-1", programs: programs(`curl`), flags: []string{"-u", "--user", "-U", "--proxy-user"}, pair: ":"},
	{example: "etcdctl --user a:pw-1", programs: programs(`etcdctl`), flags: []string{"--user"}, pair: ":"},
	{example: "smbclient -U a%pw-1", programs: programs(`smbclient|rpcclient|smbget|samba-tool`), flags: []string{"-U", "--user"}, pair: "%"},
	{example: "lftp -u a,pw-1", programs: programs(`lftp`), flags: []string{"-u"}, pair: ","},
	{example: "redis-cli -a pw-1", programs: programs(`(redis|valkey|keydb)-(cli|benchmark)`), flags: []string{"-a"}},
	{
		example: "sshpass -p pw-1", flags: []string{"-p"},
		programs: programs(`sshpass|mongo(sh|dump|restore|import|export|stat)?|cqlsh|cypher-shell|rabbitmqadmin|couchbase-cli|influx|elasticsearch-users|ncftp(get|put)`),
	},
	{
		example: "docker login -p pw-1", flags: []string{"-p"}, after: "login",
		programs: programs(`docker|podman|buildah|skopeo|helm|oc|az|crane|oras|cf`),
	},
	{example: "sqlcmd -P pw-1", programs: programs(`sqlcmd|bcp|tsql|mosquitto_[ps]ub|ipmitool|zip|unzip`), flags: []string{"-P"}},
	{example: "ldapsearch -w pw-1", programs: programs(`ldap(search|add|modify|delete|whoami|passwd)`), flags: []string{"-w"}},
	{example: "slappasswd -s pw-1", programs: programs(`ldappasswd|slappasswd`), flags: []string{"-s"}},
	{example: "openssl enc -k pw-1", programs: programs(`openssl`), flags: []string{"-k"}},
	{example: "snmpwalk -c pw-1", programs: programs(`snmp(bulk)?(get|getnext|walk|set|trap)`), flags: []string{"-c", "-A", "-X"}},
	{example: "rabbitmqctl add_user a pw-1", programs: programs(`rabbitmqctl`), after: "add_user", distance: 2},
	{example: "rabbitmqctl change_password a pw-1", programs: programs(`rabbitmqctl`), after: "change_password", distance: 2},
	{example: "rabbitmqctl authenticate_user a pw-1", programs: programs(`rabbitmqctl`), after: "authenticate_user", distance: 2},
	{example: "mc alias set a https://b c pw-1", programs: programs(`mc`), after: "set", distance: 4},
	{example: "mc config host add a https://b c pw-1", programs: programs(`mc`), after: "add", distance: 4},
	{example: "vault login pw-1", programs: programs(`vault|bao`), after: "login", distance: 1},
	{example: "vault operator unseal pw-1", programs: programs(`vault|bao`), after: "unseal", distance: 1},
	{example: "mysqladmin password pw-1", programs: programs(`mysqladmin|mariadb-admin`), after: "password", distance: 1},
	{example: "redis-cli AUTH pw-1", programs: programs(`(redis|valkey|keydb)-cli`), after: "AUTH", distance: 1},
	{example: "redis-cli config set requirepass pw-1", programs: programs(`(redis|valkey|keydb)-cli`), after: "requirepass", distance: 1},
	{example: "grafana-cli admin reset-admin-password pw-1", programs: programs(`grafana(-cli)?`), after: "reset-admin-password", distance: 1},
	{example: "x11vnc -storepasswd pw-1 a", programs: programs(`x11vnc`), after: "-storepasswd", distance: 1},
	{example: "htpasswd -b a b pw-1", programs: programs(`htpasswd|mosquitto_passwd`), after: "-b", distance: 3},
	{example: "htpasswd -bc a b pw-1", programs: programs(`htpasswd`), after: "-bc", distance: 3},
	{example: "htpasswd -cb a b pw-1", programs: programs(`htpasswd`), after: "-cb", distance: 3},
	{example: "htpasswd -nb a pw-1", programs: programs(`htpasswd`), after: "-nb", distance: 2},
	{example: "htpasswd -Bbn a pw-1", programs: programs(`htpasswd`), after: "-Bbn", distance: 2},
}
