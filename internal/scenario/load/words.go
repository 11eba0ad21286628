package load

import (
	"fmt"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
)

const namesSpelledOut = 3

// listed joins a few names, and counts the rest.
func listed(names []string, conjunction string) string {
	last := len(names) - 1
	switch {
	case len(names) > namesSpelledOut:
		return fmt.Sprintf("%s %s %d more", strings.Join(names[:namesSpelledOut-1], ", "), conjunction, len(names)-namesSpelledOut+1)
	case last > 0:
		return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
	}
	return strings.Join(names, "")
}

// workloadWords names workloads without their kinds, which the rest of a timeline makes plain.
func workloadWords(refs []api.Ref) string {
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = ref.Name
		if ref.Namespace != "" && ref.Namespace != defaultNamespace {
			names[i] = ref.Namespace + "/" + ref.Name
		}
	}
	return listed(names, "and")
}

func objectWords(refs ...api.Ref) string { return listed(shortNames(refs), "and") }

func isOrAre(count int) string {
	if count == 1 {
		return " is "
	}
	return " are "
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func refsOf(objects []api.Object) []api.Ref {
	refs := make([]api.Ref, len(objects))
	for i, object := range objects {
		refs[i] = object.Metadata().Ref
	}
	return refs
}
