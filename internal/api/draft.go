package api

// Draft is the answer of init: the first settings of a cluster. Its kind is "SettingsDraft".
type Draft struct {
	Header
	File string `json:"file"`
	// OwnerLabel or OwnerAnnotation is the key that marks the owners of namespaces, if one was found. Owners lists them.
	OwnerLabel      string   `json:"ownerLabel,omitempty"`
	OwnerAnnotation string   `json:"ownerAnnotation,omitempty"`
	Owners          []string `json:"owners,omitempty"`
	// Expected lists the entries that the file accepts.
	Expected []Expectation `json:"expected"`
	// Undecided lists the access that it leaves to a person, worst first.
	Undecided []Undecided `json:"undecided"`
	// FindingsBefore and FindingsAfter count the findings on access without the file and with it. Summary is that of a scan with it.
	FindingsBefore int     `json:"findingsBefore"`
	FindingsAfter  int     `json:"findingsAfter"`
	Summary        Summary `json:"summary"`
}

// Surprise says why init does not accept some access.
type Surprise string

// The surprises, worst first.
const (
	SurpriseEveryone    Surprise = "everyone"
	SurpriseSetting     Surprise = "setting"
	SurpriseClusterWide Surprise = "cluster-wide"
	SurpriseOtherOwner  Surprise = "other-owner"
	SurpriseUnusual     Surprise = "unusual"
)

// Surprises lists them all, worst first.
var Surprises = []Surprise{SurpriseEveryone, SurpriseSetting, SurpriseClusterWide, SurpriseOtherOwner, SurpriseUnusual}

// Undecided is some access that init does not accept.
type Undecided struct {
	// Why is everyone, setting (one of an add-on's lets several subjects in), cluster-wide, other-owner or unusual.
	Why Surprise `json:"why"`
	// Subjects and Secrets are what an entry of expected would need to accept it.
	Subjects []string `json:"subjects"`
	Secrets  []string `json:"secrets"`
	// Followers reach those Secrets by becoming the subject, and lose them with it.
	Followers []string `json:"followers,omitempty"`
	// Finding is the worst of the first subject.
	Finding Finding `json:"finding"`
}
