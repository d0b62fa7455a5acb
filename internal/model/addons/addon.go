// Package addons says what each add-on does with Secrets. It is data: a file for each in data/, to which users add theirs
// under `addons` in the settings. The YAML names here are therefore a stored format, and the comments
// are their text in docs/reference/settings.md.
package addons

import (
	"path"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// Addon is an add-on, or a platform that installs identities of its own.
type Addon struct {
	// Name is its id, and Title its name in a sentence.
	Name  string `yaml:"name"`
	Title string `yaml:"title"`
	// Docs is the address of its documentation.
	Docs string `yaml:"docs"`
	// Narrow names the chart values that take away some of its own reach.
	Narrow string `yaml:"narrow"`
	// InServer is set where the control plane does the work, so that serving the API is all there is to see of it.
	InServer bool `yaml:"inServer"`
	// Reader is argo-cd or flux. It names the code that computes further settings. Keep it if you replace one of those two add-ons.
	Reader Reader `yaml:"reader"`
	// Controllers say how to recognise it.
	Controllers []Controller `yaml:"controllers"`
	// Settings are what is read of it, by names that its routes and copies use.
	Settings map[string]Setting `yaml:"settings"`
	// Routes say what rights to its kinds give.
	Routes []Route `yaml:"routes"`
	// Copies say which Secrets it copies.
	Copies []Copy `yaml:"copies"`
	// Warnings are notes on its settings.
	Warnings []Warning `yaml:"warnings"`
	// Stock describes its own identities and their rights.
	Stock []Stock `yaml:"stock"`
	// Secrets describes the Secrets that it reads or keeps for itself.
	Secrets Secrets `yaml:"secrets"`

	// Declared is set for an add-on of the user's, who would not describe one that is not there.
	Declared bool `yaml:"-"`
}

// Reader names the code that reads what a description cannot express. It gives the settings that are Computed.
type Reader string

// The readers.
const (
	// ArgoCDReader reads Argo CD's policy and projects.
	ArgoCDReader Reader = "argo-cd"
	// FluxReader takes a FluxInstance for the controllers that the Flux Operator makes from it.
	FluxReader Reader = "flux"
)

// Controller says how to recognise one of an add-on's workloads. The first that fits is taken.
type Controller struct {
	// Name is what its routes call it.
	Name string `yaml:"name"`
	// Images are patterns for the end of the image's repository, since registries get mirrored.
	Images []string `yaml:"images"`
	// Command, when set, must be a word of the container's command line.
	Command string `yaml:"command"`
	// Workload is a name that tells the controller even when its image is someone's own build. That opens routes, and folds nothing.
	Workload string `yaml:"workload"`
	// Program is the name of an executable that tells the controller, as Workload does.
	Program string `yaml:"program"`
}

// Effect is what a route gives.
type Effect string

// The effects. Where one speaks of a namespace, it is the written object's unless the route's At names others.
const (
	// GivesController is the controller's own account or, where the input lacks the controller, every Secret.
	GivesController Effect = "controller"
	// GivesAccount is the account that the route's Account names or, where that setting has no value, the controller's.
	GivesAccount Effect = "account"
	// GivesAccounts is any account of the namespace.
	GivesAccounts Effect = "accounts"
	// GivesPods is a pod of one's own design in the namespace.
	GivesPods Effect = "pods"
	// GivesSecrets is the Secrets of the namespace, as far as the route's Account may read them.
	GivesSecrets Effect = "secrets"
	// GivesVariables is the Secrets that the workloads of the namespace take as variables.
	GivesVariables Effect = "variables"
	// GivesStored is the Secrets that are made from, or sent to, the outside store that the route's Each stands for.
	GivesStored Effect = "stored"
	// GivesObject is the Secret with the name of the object of the route's Each.
	GivesObject Effect = "object"
	// GivesCluster is every Secret.
	GivesCluster Effect = "cluster"
)

// Case says where a route, a copy or a warning holds.
type Case struct {
	// Controller names the controller that does the work. The default is any of the add-on's.
	Controller string `yaml:"controller"`
	// Each makes it hold once for each object of that kind, with that object's settings. `|` joins several kinds.
	Each Kind `yaml:"each"`
	// When lists clauses, which must all hold. A clause is terms with `|` between them, of which one must hold, and `!` negates
	// a term. A term is a switch that is on, or a list that has the written object's namespace. `LIST@home` tries the controller's
	// namespace instead. `home` holds in the controller's namespace, `beside` in that of the object of Each, and `empty` when no
	// setting of its clause has a value. Reports point to where the first clause's setting stands.
	When []Clause `yaml:"when"`
}

// Route says what some right gives.
type Route struct {
	Case `yaml:",inline"`
	// Group, with Kinds or Resources, is what is written. Verbs default to create, update and patch.
	Group     string   `yaml:"group"`
	Kinds     []string `yaml:"kinds"`
	Resources []string `yaml:"resources"`
	Verbs     []string `yaml:"verbs"`
	// ClusterScoped is set for kinds that have no namespace.
	ClusterScoped bool `yaml:"clusterScoped"`
	// Only names the settings that say which objects must be written.
	Only struct {
		Kind string `yaml:"kind"`
		Name string `yaml:"name"`
	} `yaml:"only"`
	// Who stands in place of a right, for an add-on with a login of its own. A {setting} in it makes a subject of each value,
	// and {object} one of each object.
	Who string `yaml:"who"`
	// Reads stands in place of a right too. It names a Secret beside the controller, whose reader can sign in to the add-on.
	Reads string `yaml:"reads"`
	// OnChange keeps the route for a comparison in which the object of Each was there before, with the route closed.
	OnChange bool `yaml:"onChange"`
	// Unless drops the route where the input holds an object of that kind, and of that name if there is one.
	Unless struct {
		Kind Kind   `yaml:"kind"`
		Name string `yaml:"name"`
	} `yaml:"unless"`

	// Gives is what the right leads to.
	Gives Effect `yaml:"gives"`
	// ByPod is set where a pod that the writer shapes takes the Secrets or the account. It changes only a step's words.
	ByPod bool `yaml:"byPod"`
	// At names the setting that lists the namespaces to which it leads, in place of the written object's.
	At string `yaml:"at"`
	// Account and AccountIn name the settings that give a ServiceAccount and its namespace, which defaults to that of the object of Each.
	Account   string `yaml:"account"`
	AccountIn string `yaml:"accountIn"`
	// Secret names the setting that lists the only Secrets that it gives.
	Secret string `yaml:"secret"`
	// Needs is a right, "VERB RESOURCE[.GROUP]", without which the controller cannot do it.
	Needs string `yaml:"needs"`
	// Collects is set where the result is a Secret beside the written object, which the writer must also get at.
	Collects bool `yaml:"collects"`
	// If is a condition that no input shows. It makes the route conditional.
	If string `yaml:"if"`
	// IfSet names a setting. The condition in If then applies only in namespaces where some object has that setting.
	IfSet string `yaml:"ifSet"`
	// MetBy lists the rights that together meet If, and so make the route certain.
	MetBy []FurtherRight `yaml:"metBy"`
	// Observed is the version of the controller with which `make observe` shows the route.
	Observed string `yaml:"observed"`

	Words `yaml:",inline"`
}

// NeedsTokens is the Needs of a route that gives only the accounts whose tokens the controller may request.
const NeedsTokens = "create serviceaccounts/token"

// FurtherRight is a right to any one of some kinds. Verbs default to create, update and patch.
type FurtherRight struct {
	// Group, Kinds and Verbs are as in a route.
	Group string   `yaml:"group"`
	Kinds []string `yaml:"kinds"`
	Verbs []string `yaml:"verbs"`
	// In is the setting that names its namespace, or `beside` for a right to the object of Each. The default is the written object's.
	In string `yaml:"in"`
	// Account and AccountIn are the settings that name who needs it, where that is not the writer.
	Account   string `yaml:"account"`
	AccountIn string `yaml:"accountIn"`
}

// Resources lists what the right is on.
func (r *FurtherRight) Resources() []string {
	return lists.Map(r.Kinds, func(kind string) string { return kinds.Type{Group: r.Group, Kind: kind}.GuessResource() })
}

// Words are what reports say of a route or a copy. In them, {object} is the object of Each.
type Words struct {
	// Does is the action of a route that has Who.
	Does string `yaml:"does"`
	// Opens is a clause that says which setting opens it.
	Opens string `yaml:"opens"`
	// Fix says how to close it. Routes with the same Fix have the same cause.
	Fix string `yaml:"fix"`
}

// Copy says that one Secret holds the values of another. Its fields name settings.
type Copy struct {
	Case `yaml:",inline"`
	// Join adds the settings of the object of a kind that a setting names, as NAME or NAMESPACE/NAME.
	Join struct {
		Kind Kind   `yaml:"kind"`
		Name string `yaml:"name"`
		// Cluster is a switch that makes it the kind whose name has Cluster in front.
		Cluster string `yaml:"cluster"`
	} `yaml:"join"`
	// Secret is the name of the object's Secret, and defaults to the object's own. It lies beside the object or,
	// for a cluster-scoped object, in each namespace in which When holds.
	Secret string `yaml:"secret"`
	// From is the original, as NAME or NAMESPACE/NAME, and FromIn its namespace.
	From   string `yaml:"from"`
	FromIn string `yaml:"fromIn"`
	// To and ToIn name the copies and their namespaces, where the object's Secret is the original.
	To   string `yaml:"to"`
	ToIn string `yaml:"toIn"`
	// Pushed is set where the object is the original, and each namespace in which When holds gets a copy.
	Pushed bool `yaml:"pushed"`
	// Keys are entries of the store that Join names. Secrets that are made from the same entry are copies of each other.
	Keys string `yaml:"keys"`
	// If is a condition that no input shows.
	If string `yaml:"if"`

	Words `yaml:",inline"`
}

// Warning is a note on a setting that opens a route to people whom the input does not show.
type Warning struct {
	Case `yaml:",inline"`
	// Says is the text of the note.
	Says string `yaml:"says"`
}

// Stock describes some identities of a stock install. Its names are patterns.
type Stock struct {
	// Accounts are in a namespace where a controller runs. Subjects are written in full.
	Accounts []string `yaml:"accounts"`
	Subjects []string `yaml:"subjects"`
	// Bindings maps a binding's name to its role's.
	Bindings map[string]string `yaml:"bindings"`
	// Routes are those that the rules of their roles may start. "*" is for a stock role that is as good as cluster-admin. A route
	// includes those that give no more, as pod-create includes pod-exec. Without Routes and LocalRoutes, the rules are not compared.
	Routes []string `yaml:"routes"`
	// LocalRoutes are further routes that the rules may start, in the account's own namespace alone.
	LocalRoutes []string `yaml:"localRoutes"`
	// SecretNames, when set, are the only Secrets to which the rules may give a direct right.
	SecretNames []string `yaml:"secretNames"`
	// Local is set where their rights to Secrets hold in their own namespace alone.
	Local bool `yaml:"local"`
	// Images are other programs that run as these accounts, beside the controllers.
	Images []string `yaml:"images"`
}

// Secrets describes the Secrets that an add-on reads or keeps with no object that names them.
type Secrets struct {
	// Names are patterns, for the namespaces where a controller runs.
	Names []string `yaml:"names"`
	// Marks are keys of labels or annotations.
	Marks []string `yaml:"marks"`
	// Rotate says how the Secrets with these marks get new values. It is also the default of a rotation's Says.
	Rotate string `yaml:"rotate"`
	// Rotations say how the Secrets that it produces get new values.
	Rotations []Rotation `yaml:"rotations"`
}

// Rotation says how some Secrets get new values: those that the kinds in Of produce, or those of some Names.
type Rotation struct {
	// Of lists the kinds that produce the Secrets, or else Names lists the Secrets.
	Of    []Kind   `yaml:"of"`
	Names []string `yaml:"names"`
	// Says tells impact's reader how to rotate them.
	Says string `yaml:"says"`
	// OpensMore is set for a key that opens other Secrets, and so is rotated first.
	OpensMore bool `yaml:"opensMore"`
	// Command is a list of words. In them, {name} and {namespace} are the producer's, and {now} is the time in seconds.
	Command []string `yaml:"command"`
}

// Kind is GROUP/KIND, or a built-in kind alone.
type Kind string

// Alternatives takes apart the kinds of an Each or an Unless, which may have several with | between them.
func (k Kind) Alternatives() []Kind {
	var all []Kind
	for text := range strings.SplitSeq(string(k), "|") {
		all = append(all, Kind(strings.TrimSpace(text)))
	}
	return all
}

// KindOf is an object's Kind.
func KindOf(o ident.Object) Kind { return Kind(strings.TrimPrefix(o.Group+"/"+o.Kind, "/")) }

// Split gives the group, which is empty for a built-in kind, and the kind alone.
func (k Kind) Split() (group, kind string) {
	group, kind = path.Split(string(k))
	return strings.TrimSuffix(group, "/"), kind
}

// Written is one resource of a route, with its kind where the route names that.
type Written struct{ Kind, Resource string }

// Written lists what the route's right is on.
func (r *Route) Written() []Written {
	var all []Written
	for _, kind := range r.Kinds {
		all = append(all, Written{Kind: kind, Resource: kinds.Type{Group: r.Group, Kind: kind}.GuessResource()})
	}
	for _, resource := range r.Resources {
		all = append(all, Written{Resource: resource})
	}
	return all
}

// Clause is terms with | between them, of which one must hold.
type Clause string

// Term is a setting or one of the words below. With ! before it, it must not hold.
type Term struct {
	Name string
	Not  bool
	// AtHome, written as NAME@home, tries a list on the controller's namespace and not on the written object's.
	AtHome bool
}

// The terms that are no settings.
const (
	// Home holds in the controller's namespace, and Beside in that of the object of Each.
	Home   = "home"
	Beside = "beside"
	// Empty holds when none of the clause's settings has a value.
	Empty = "empty"
)

// Terms takes the clause apart.
func (c Clause) Terms() []Term {
	var terms []Term
	for text := range strings.SplitSeq(string(c), "|") {
		var term Term
		text, term.Not = strings.CutPrefix(strings.TrimSpace(text), "!")
		term.Name, term.AtHome = strings.CutSuffix(text, "@"+Home)
		terms = append(terms, term)
	}
	return terms
}
