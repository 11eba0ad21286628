package render

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// TestCases runs testdata/*.txt, each on the machine's file system and through an fs.FS. A case is a tree of files,
// with the scenario in repo/, and a script above it:
//
//	helm                      the case needs the real Helm
//	link NAME TARGET          makes a symbolic link
//	render SOURCE             renders; the lines up to the next render must account for every problem and warning
//	objects REF...            these are all the objects, in order
//	field REF PATH JSON       an object has this value
//	at REF PATH FILE:LINE     a fault in this field is put there
//	options APP JSON          an app has these sync options
//	caveat REGEXP             an apply would warn so
//	reads FILE...             these are all the files that were read
//	problem REGEXP, warning REGEXP
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			t.Chdir(t.TempDir())
			require.NoError(t, txtar.Write(archive, "."))
			for _, files := range []source.FS{source.Host, source.NewFS(os.DirFS("."))} {
				(&script{t: t, files: files}).run(string(archive.Comment))
			}
		})
	}
}

func needHelm(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		require.Empty(t, os.Getenv("KARMASIM_REQUIRE_HELM"), "helm is not on the PATH")
		t.Skip("helm is not on the PATH")
	}
}

func specFrom(t testing.TB, text string) (spec Spec) {
	node, err := source.Parse("the source", []byte(text))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(source.JSON(node), &spec))
	return spec
}

type script struct {
	t      *testing.T
	files  source.FS
	output *Output
	result *Result
	// said holds the problems and warnings that no line has accounted for yet.
	said     map[string][]string
	rendered string
}

func (s *script) run(text string) {
	for line := range strings.Lines(text) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		words := strings.SplitN(rest, " ", 3)
		switch verb {
		case "", "#":
		case "helm":
			needHelm(s.t)
		case "link":
			_ = os.Remove(words[0])
			require.NoError(s.t, os.Symlink(words[1], words[0]))
		case "render":
			s.render(rest)
		case "problem", "warning":
			if assert.NotEmpty(s.t, s.said[verb], "%s: %s", s.rendered, line) {
				assert.Regexp(s.t, rest, s.said[verb][0], s.rendered)
				s.said[verb] = s.said[verb][1:]
			}
		case "caveat":
			assert.Regexp(s.t, rest, s.list(func(app *App) (texts []string) {
				for _, caveat := range app.Caveats {
					texts = append(texts, caveat.Message)
				}
				return texts
			}))
		case "objects":
			assert.Equal(s.t, rest, s.list(func(app *App) (refs []string) {
				for _, o := range app.Objects {
					refs = append(refs, o.Ref().String())
				}
				return refs
			}), s.rendered)
		case "options":
			assert.Equal(s.t, strings.TrimPrefix(rest, words[0]+" "), s.list(func(app *App) []string {
				if source.Text(app.Options, "app") != words[0] {
					return nil
				}
				return []string{string(source.JSON(source.With(app.Options, nil, "app")))}
			}))
		case "field":
			assert.Equal(s.t, words[2], string(source.JSON(nodeAt(s.object(words[0]).Node, words[1]))), line)
		case "at":
			o := s.object(words[0])
			blamed := o.Blame(func(node *yaml.Node) source.Problems {
				return source.Problems{problemIn(o.File, nodeAt(node, words[1]).Line, "", "")}
			})
			assert.Equal(s.t, words[2], blamed[0].Position.String(), line)
		case "reads":
			var names []string
			for _, file := range s.output.Files {
				names = append(names, file.Name)
			}
			assert.Equal(s.t, strings.Fields(rest), names)
		default:
			s.t.Fatalf("unknown line %q", line)
		}
	}
	s.finish()
}

func (s *script) render(text string) {
	s.finish()
	spec := specFrom(s.t, text)
	s.rendered = text
	s.output = New(s.t.Context(), s.files, "repo").Render(s.t.Context(), spec)
	s.result = s.output.For(spec.Destination)
	s.said = map[string][]string{}
	for _, problem := range s.result.Problems {
		s.said["problem"] = append(s.said["problem"], problem.Error())
	}
	for _, warning := range s.result.Warnings {
		s.said["warning"] = append(s.said["warning"], warning.Message+" ["+warning.Code+"]")
	}
}

func (s *script) finish() {
	assert.Empty(s.t, s.said["problem"], s.rendered)
	assert.Empty(s.t, s.said["warning"], s.rendered)
}

func (s *script) list(of func(*App) []string) string {
	var all []string
	for _, app := range s.result.Apps {
		all = append(all, of(app)...)
	}
	return strings.Join(all, " ")
}

func (s *script) object(ref string) Object {
	for _, o := range s.result.Objects() {
		if o.Ref().String() == ref {
			return o
		}
	}
	s.t.Fatalf("%s has no %s: %v", s.rendered, ref, s.said)
	return Object{}
}

func nodeAt(node *yaml.Node, path string) *yaml.Node {
	for key := range strings.SplitSeq(path, ".") {
		if index, err := strconv.Atoi(key); err == nil && index < len(source.Items(node)) {
			node = node.Content[index]
		} else {
			node = source.Field(node, key)
		}
	}
	return node
}
