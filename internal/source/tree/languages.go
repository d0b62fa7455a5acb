package tree

import (
	"regexp"
	"strings"
)

// language is a way to deploy to Kubernetes that is never run, and so is a gap.
type language struct {
	// what completes "it is …".
	what string
	// files matches the paths of its files. Where other things have such paths too, their text must hold the mark.
	files, mark *regexp.Regexp
	// sign matches a text that touches Kubernetes.
	sign *regexp.Regexp
	// project has the names of which one stands at the root of a project. With it, all of a project's files are one gap.
	// Where no folder has one, the repository is the project, unless needsProject is set.
	project      []string
	needsProject bool
	// variables matches the files that define variables. Only the definitions that are used are inputs.
	variables *regexp.Regexp
	// commands is set for a file that runs commands, and excerpt where most of such a file is about other things.
	commands, excerpt bool
	hint              string
}

const (
	// Such as rbac.yaml.j2 and rbac.tpl.
	templateEnding = `\.(j2|jinja2?|tpl|tmpl|gotmpl|gotpl|template|templ|tftpl|erb|ejs|in|envsubst|mustache|hbs|ftl|liquid)$`
	// Such as helmfile.yaml, helmfile-prod.yaml.gotmpl and helmfile.d/10-db.yaml.
	helmfileName = `(^|/)(helmfile(\.d)?/[^/]+|[^/]*helmfile[^/]*)\.ya?ml(\.gotmpl)?$`

	// Such as -n shop, between a command and its verb.
	flags = `(?:\s+(?:-\S+(?:\s+[^\s-]\S*)?|["']?\$\S+|\{\{.*?\}\}|\\))*\s+`
	// Such as kubectl apply, $(KUBECTL) -n shop create and helm upgrade.
	deployCommand = `(?i:\b(?:kubectl|oc)[)}"']*` + flags + `(?:apply|create|replace|patch|edit|run|set|label|annotate|auth reconcile|adm (?:policy|groups)|policy)|` +
		`\bhelm3?[)}"']*` + flags + `(?:secrets\s+)?(?:install|upgrade)|` +
		`\b(?:flux (?:create|install|bootstrap)|argocd (?:app|appset|proj) (?:create|set)|kapp deploy|istioctl install|timoni (?:bundle )?apply|` +
		`eksctl create iamidentitymapping))\b`

	pipeRendered = "pipe what it renders to `-f -`"
	auditCluster = "audit the cluster that it deploys to"
)

var (
	templateFile = regexp.MustCompile(`(?i)` + templateEnding)
	deploys      = regexp.MustCompile(deployCommand)
)

func anyOf(expressions ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)` + strings.Join(expressions, "|"))
}

var helmfiles = &language{
	what: "a helmfile", files: anyOf(helmfileName), hint: "pipe the output of `helmfile template` to `-f -`",
	// A workflow may have the name of a helmfile, and has none of its keys.
	sign: anyOf(`(^|^\{.*)["']?(releases|helmfiles|bases)["']?\s*:`),
}

var jsonnet = &language{
	what: "jsonnet", files: anyOf(`\.jsonnet$`), hint: pipeRendered,
	// After `import 'k.libsonnet'`, a program need not spell out any apiVersion.
	sign: anyOf(`apiVersion`, `import\s*["'][^"']*(\bk\.libsonnet|k8s|kube|ksonnet|tanka)`),
}

var terraform = &language{
	what: "Terraform that deploys to Kubernetes", files: anyOf(`\.(tf|tofu)(\.json)?$`, `(^|/)terragrunt\.hcl$`), hint: auditCluster,
	variables: anyOf(`\.tfvars(\.json)?$`),
	sign: anyOf(
		`(^\s*resource\s+"?|(^|[{,])\s*")(kubernetes_\w+|helm_release|kubectl_manifest|kustomization_resource|flux_bootstrap_git|argocd_(application|project)\w*)"?\s*[":\w]`,
		// These give rights in a cluster through its cloud or through Rancher.
		`^\s*resource\s+"?(aws_eks_access_(entry|policy_association)|rancher2_(\w*role\w*|app\w*))\b`,
		`"roles/container\.(admin|developer)"|"Azure Kubernetes Service (RBAC|Cluster Admin)`,
		`^\s*source\s*=\s*"[^."][^"]*(helm|kubernetes-addons|blueprints-addon|blueprints-teams|gitops-bridge|argo-?cd|flux|aws-auth|rbac)`,
		deployCommand,
	),
}

// languages are tried in this order. A file belongs to the first that takes it.
var languages = []*language{
	helmfiles,
	jsonnet,
	terraform,
	{
		what: "CUE that makes Kubernetes objects", files: anyOf(`\.cue$`), project: []string{"cue.mod"}, hint: pipeRendered,
		sign: anyOf(`\bapiVersion"?:`, `"[\w./]*k8s\.io/`, `timoni\.sh`, `oci://`),
	},
	{
		what: "a program that makes Kubernetes objects", files: anyOf(`\.(k|pkl|dhall|ncl)$`), project: []string{"kcl.mod", "PklProject"}, hint: pipeRendered,
		sign: anyOf(`\bapiVersion\b`, `\bk8s\b`, `dhall-kubernetes`),
	},
	{
		what: "Nix that makes Kubernetes objects", files: anyOf(`\.nix$`), project: []string{"flake.nix"}, hint: pipeRendered,
		sign: anyOf(`\b(kubenix|nixidy)\b`, `\bapiVersion\s*=`),
	},
	{
		what: "a program of Pulumi or a CDK that deploys to Kubernetes", hint: auditCluster,
		files:   anyOf(`\.([cm]?[jt]s|py|go|cs|java)$`, `(^|/)(Pulumi(\.[^/]+)?|Main|cdk8s)\.ya?ml$`),
		project: []string{"Pulumi.yaml", "Pulumi.yml", "cdk8s.yaml", "cdktf.json", "cdk.json"}, needsProject: true,
		sign: anyOf(`(?i:pulumi[-_/.]kubernetes)`, `type:\s*["']?kubernetes:`, `(?i:\bcdk8s)`, `provider[-_](kubernetes|helm)`, `\.add_?(?i:manifest|helm_?chart)\(`),
	},
	{
		what: "a template of ytt", files: anyOf(`\.ya?ml$`), mark: anyOf(`#@( (load|def |if |for |data\.|\w+[ .(])|overlay/|data/)`), project: []string{}, hint: pipeRendered,
		variables: anyOf(`\.star$`, `data-values[^/]*\.ya?ml$`),
		sign:      anyOf(`(?s:#@[ a-z].*\bapiVersion:)`, `(?s:\bapiVersion:.*#@[ a-z])`, `#@overlay/match.*\bkind\b`),
	},
	{
		what: "the settings of a tool that deploys to Kubernetes", hint: pipeRendered,
		files: anyOf(`(^|/)(fleet|skaffold|devspace|helmwave|helmsman|werf|[^/]*\.garden)\.ya?ml(\.tpl)?$`),
		sign:  anyOf(`^\s*(helm|releases|helmRepos|deployments|targetCustomizations):`),
	},
	{
		what: "a script that deploys to Kubernetes", files: anyOf(`\.(sh|bash|zsh|ps1)$`, `(^|/)(bin|hack|scripts?)/[\w-]+$`), commands: true, hint: auditCluster,
		sign: deploys,
	},
	{
		what: "a file of tasks that deploy to Kubernetes", commands: true, excerpt: true, hint: auditCluster,
		files: anyOf(
			`(?i:(^|/)(makefile|\.?justfile|jenkinsfile|tiltfile|earthfile|\.?mise\.toml))$`, `\.(mk|just)$`,
			`(?i:(^|/)[^/]*(taskfile|gitlab-ci|pipelines?|cloudbuild|buildspec|drone|woodpecker)[^/]*\.ya?ml)$`,
			`(^|/)\.(github|gitea|forgejo|gitlab|circleci|buildkite|woodpecker|taskfiles)/.*\.ya?ml$`,
		),
		sign: deploys,
	},
	{
		what: "Ansible that deploys to Kubernetes", files: anyOf(`\.ya?ml$`), mark: anyOf(`\A(---.*\n|\s*\n|#.*\n)*- `), hint: auditCluster,
		variables: anyOf(`(^|/)(defaults|vars|group_vars|host_vars)/.*\.ya?ml$`),
		sign: anyOf(
			`^[\s-]+((kubernetes\.core|community\.(kubernetes|okd)|redhat\.openshift)\.(k8s|helm|k8s_json_patch)|k8s):`,
			`^[\s-]+(ansible\.builtin\.)?(shell|command|cmd):[\s|>-]*.*(?:`+deployCommand+`)`,
		),
	},
}
