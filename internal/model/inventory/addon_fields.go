package inventory

// AddonFields is what one add-on's description asks to be kept of an object.
type AddonFields struct {
	Entry `json:",embed"`
	Addon string `json:"addon"`
	// Controller is set on a workload that is one of the add-on's controllers, and ByName where its name or program says so and its image does not.
	Controller string `json:"controller,omitempty"`
	ByName     bool   `json:"byName,omitzero"`
	// Account is set on a workload.
	Account string `json:"account,omitempty"`
	// Version is the controller's, where its image's tag has one.
	Version string `json:"version,omitempty"`
	// Unread names the controller's settings that may come from a variable whose value the workload does not hold.
	Unread []string `json:"unread,omitempty"`
	// Values holds the settings that the object sets: whether a switch is on, or the names and patterns of a list.
	Values map[string][]string `json:"values,omitempty"`
	// Sought has, by setting, the places that were looked in. The add-on's fields share it, and a snapshot stores it once.
	Sought map[string][]string `json:"-"`
	// ArgoCD is set on the objects that hold Argo CD's policy and projects.
	ArgoCD *ArgoCD `json:"argoCD,omitzero"`
}
