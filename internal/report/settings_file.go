package report

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// WriteSettings writes a draft as the settings file. expected comes last, so that an entry can be added at the end.
func WriteSettings(w io.Writer, d *api.Draft) error {
	f := settingsFile{wrapper: render.NewWrapper(namesIn(d))}
	f.comment("", "Settings of kubectl secret-audit. Its init wrote the first version, and they are yours to edit.")
	f.line("")
	f.comment("", "A gate stops for what it cannot see only where a change touches that.")
	f.line("gaps: changed")
	f.line("")
	f.owners(d)
	f.line("")
	f.comment("", "Access that is meant. Whatever a subject reaches beyond it is still reported.")
	f.line("expected:")
	f.accepted(d.Expected)
	f.undecided(d.Undecided)
	_, err := io.WriteString(w, f.text.String())
	return err
}

// settingsFile puts every text through Printable, or Go's quoting, so that no name can end its line.
type settingsFile struct {
	text    strings.Builder
	wrapper render.Wrapper
}

// entryIndent is that of an entry of expected.
const entryIndent = "  "

func (f *settingsFile) line(line string) { f.text.WriteString(line + "\n") }

func (f *settingsFile) comment(indent, text string) {
	const width = 116
	for _, line := range f.wrapper.Wrap(Printable(text), width-len(indent)) {
		f.line(indent + "# " + line)
	}
}

func (f *settingsFile) owners(d *api.Draft) {
	switch {
	case d.OwnerLabel != "":
		f.comment("", "This label of a Namespace names its owner.")
		f.line("owners: {label: " + yamlText(d.OwnerLabel) + "}")
	case d.OwnerAnnotation != "":
		f.comment("", "This annotation of a Namespace names its owner.")
		f.line("owners: {annotation: " + yamlText(d.OwnerAnnotation) + "}")
	default:
		f.comment("", "No label seems to name the owners of namespaces. With one, findings and the review are sorted by owner.")
		f.line("# owners: {label: team}")
	}
}

func (f *settingsFile) accepted(entries []api.Expectation) {
	for i := range entries {
		e := &entries[i]
		switch {
		case e.Addon != "" && i == 0:
			f.comment(entryIndent, "Add-ons' own ServiceAccounts, for as long as they have only the rights of a stock install.")
		case e.Addon == "" && (i == 0 || entries[i-1].Addon != ""):
			if i > 0 {
				f.line("")
			}
			f.comment(entryIndent, "Teams, each in its own namespaces. {owner} and {namespace} are filled in for each namespace.")
		}
		if e.Addon != "" {
			f.line(entryIndent + "- {" + strings.Join(entryFields(e), ", ") + "}")
			continue
		}
		lead := entryIndent + "- "
		for _, field := range entryFields(e) {
			f.line(lead + field)
			lead = entryIndent + entryIndent
		}
	}
}

var surpriseTitles = map[api.Surprise]string{
	api.SurpriseEveryone:    "Open to everyone",
	api.SurpriseSetting:     "Opened by a setting of an add-on",
	api.SurpriseClusterWide: "The whole cluster, or kube-system",
	api.SurpriseOtherOwner:  "Into another owner's namespace",
	api.SurpriseUnusual:     "Outside the teams' patterns",
}

func (f *settingsFile) undecided(items []api.Undecided) {
	// More would bury the entries above, and the scan lists them anyway.
	const mostListed = 25
	if len(items) == 0 {
		return
	}
	f.line("")
	f.comment(entryIndent, "To decide. None of this is accepted. Where the access is meant, uncomment its line and give your own reason. "+
		"Where it is not, take it away (kubectl secret-audit fix says how) and delete its lines.")
	for i := range items[:min(len(items), mostListed)] {
		item := &items[i]
		f.line("")
		if i == 0 || items[i-1].Why != item.Why {
			f.comment(entryIndent, "--- "+surpriseTitles[item.Why]+" ---")
		}
		if advice := adviceInstead(item); advice != "" {
			f.comment(entryIndent, undecidedText(item)+". "+advice)
			continue
		}
		f.comment(entryIndent, undecidedText(item))
		entry := api.Expectation{Subjects: item.Subjects, Secrets: item.Secrets, Reason: cmp.Or(item.Finding.Object.String(), "it") + " is meant"}
		f.line(entryIndent + "# - {" + strings.Join(entryFields(&entry), ", ") + "}")
	}
	if len(items) > mostListed {
		f.line("")
		f.comment(entryIndent, fmt.Sprintf("There are %d more, which kubectl secret-audit scan --all lists.", len(items)-mostListed))
	}
}

// adviceInstead is for the access that gets no line to uncomment.
func adviceInstead(item *api.Undecided) string {
	switch {
	case item.Why == api.SurpriseSetting:
		return api.OpenSetting(item.Finding.Path).Fix
	case item.Why == api.SurpriseEveryone:
		return "Bind those who need it by name."
	case strings.ContainsAny(strings.ReplaceAll(item.Subjects[0], "{{", ""), "*{"):
		return "An entry would take its name for a pattern."
	}
	return ""
}

func undecidedText(item *api.Undecided) string {
	if item.Why == api.SurpriseSetting {
		return english.Count(len(item.Subjects), "subject") + " reach " + item.Finding.Secrets.Phrase() + ", since " + english.List(settingsOf(item.Finding.Path))
	}
	return joined(". Whoever can become it has that too: ", item.Subjects[0]+" "+chainText(item.Finding.Path), english.Some(item.Followers, mostSubjects))
}

func entryFields(e *api.Expectation) []string {
	return nonEmpty(
		yamlField("addon", e.Addon),
		yamlField("namespace", e.Namespace),
		yamlList("subjects", e.Subjects),
		yamlList("secrets", e.Secrets),
		yamlField("namespaces", e.Namespaces),
		yamlField("reason", e.Reason),
	)
}

func yamlField(key, value string) string {
	if value == "" {
		return ""
	}
	return key + ": " + yamlText(value)
}

func yamlList(key string, values []string) string {
	return between(key+": [", strings.Join(lists.Map(values, strconv.Quote), ", "), "]")
}

var (
	plainYAML = regexp.MustCompile(`^[A-Za-z][\w./='-]*( [\w./='-]+)*$`)
	// A reader of YAML 1.1 takes these for something other than text.
	yamlKeyword = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
)

// yamlText quotes only where it must. Go's escapes are YAML's too.
func yamlText(text string) string {
	if plainYAML.MatchString(text) && !yamlKeyword.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
