package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agnivade/levenshtein"
	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/testsize"
)

const (
	repository = "../.."
	skipped    = "..."
)

func pages(t *testing.T) []string {
	t.Helper()
	return filesOf(t, "{*.md,docs/**/*.md,testdata/README.md,testdata/*/README.md}")
}

func filesOf(t *testing.T, pattern string) []string {
	t.Helper()
	found, err := doublestar.FilepathGlob(filepath.Join(repository, pattern), doublestar.WithFilesOnly())
	require.NoError(t, err)
	require.NotEmpty(t, found, pattern)
	return found
}

func readPage(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	return string(text)
}

// TestDocsShowRealOutput runs each page's console blocks, in order, in a scratch copy of what they use.
// What follows a command must be its whole output, in which a line "..." stands for any lines, and "…" for a part of a line
// that depends on luck. As such values set the width of columns, any spaces match any others.
func TestDocsShowRealOutput(t *testing.T) {
	for _, program := range []string{"sh", "git"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("the pages' commands need", program)
		}
	}
	for _, page := range pages(t) {
		lines := strings.Split(readPage(t, page), "\n")
		if !slices.Contains(lines, "```console") {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			if filepath.Base(filepath.Dir(page)) == "studies" && !*update && !testsize.Slow() {
				t.Skip("the studies make thousands of runs; set KARMASIM_SLOW_TESTS=1")
			}
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "karmasim")
			for _, used := range []string{"scenarios/examples", "testdata/export", "testdata/formats", "testdata/tutorial", "testdata/recordings/failback", "testdata/studies", "testdata/live"} {
				require.NoError(t, os.CopyFS(filepath.Join(dir, used), os.DirFS(filepath.Join(repository, used))))
			}
			runBlocks(t, dir, lines)
			if *update {
				require.NoError(t, os.WriteFile(page, []byte(strings.Join(lines, "\n")), 0o600))
			}
		})
	}
}

func runBlocks(t *testing.T, dir string, lines []string) {
	t.Helper()
	inBlock := false
	for i, line := range lines {
		if strings.HasPrefix(line, "```") {
			inBlock = line == "```console"
		}
		command, isCommand := strings.CutPrefix(line, "$ ")
		if !inBlock || !isCommand {
			continue
		}
		if folder, ok := strings.CutPrefix(command, "cd "); ok {
			dir = filepath.Join(dir, folder)
			continue
		}
		length := slices.IndexFunc(lines[i+1:], func(next string) bool { return next == "```" || strings.HasPrefix(next, "$ ") })
		require.GreaterOrEqual(t, length, 0, "the block on line %d is not closed", i+1)
		quoted, printed := lines[i+1:i+1+length], runInShell(t, dir, command)
		if *update && !quotes(quoted, printed) {
			refresh(quoted, printed)
		}
		assert.True(t, quotes(quoted, printed), "line %d, %s\nquoted:\n%s\nprinted:\n%s", i+1, line, strings.Join(quoted, "\n"), strings.Join(printed, "\n"))
	}
}

func runInShell(t *testing.T, dir, command string) []string {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "sh", "-c", command)
	// Git must see neither the checkout that a hook may name, nor the settings of whoever runs the tests.
	shell.Dir, shell.Env = dir, append(slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") }),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.com")
	output, err := shell.CombinedOutput()
	require.NotNil(t, shell.ProcessState, "%v", err)
	require.LessOrEqual(t, shell.ProcessState.ExitCode(), exitBroken, "%s\n%s", command, output)
	if len(output) == 0 {
		return nil
	}
	return strings.Split(strings.TrimRight(string(output), "\n"), "\n")
}

func quotes(quoted, printed []string) bool {
	switch {
	case len(quoted) == 0:
		return len(printed) == 0
	case quoted[0] == skipped:
		return quotes(quoted[1:], printed) || len(printed) > 0 && quotes(quoted, printed[1:])
	}
	return len(printed) > 0 && quotesLine(quoted[0], printed[0]) && quotes(quoted[1:], printed[1:])
}

func quotesLine(quoted, printed string) bool {
	tidy := func(line string) string { return strings.Join(strings.Fields(line), " ") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(tidy(quoted)), "…", ".+")
	return regexp.MustCompile("^" + pattern + "$").MatchString(tidy(printed))
}

func TestDocsElideOnlyWhatTheyMark(t *testing.T) {
	printed := []string{"Outage.", "web   down 38.3s (seed 1)", "api   up"}
	for quoted, want := range map[string]bool{
		"...|web down … (seed 1)|...":   true,
		"...|web down 4…s (seed 1)|...": false,
		"...|web down …":                false,
		"...|web down 38.3s|...":        false,
		"...|api up …":                  false,
	} {
		assert.Equal(t, want, quotes(strings.Split(quoted, "|"), printed), quoted)
	}
}

// refresh replaces each run of quoted lines by the run of printed ones that is most like it. A line that still holds stays.
func refresh(quoted, printed []string) {
	for len(quoted) > 0 {
		length := slices.Index(append(slices.Clone(quoted), skipped), skipped)
		best, least := 0, -1
		for start := 0; start+length <= len(printed); start++ {
			distance := 0
			for k := range length {
				if !quotesLine(quoted[k], printed[start+k]) {
					distance += levenshtein.ComputeDistance(quoted[k], printed[start+k])
				}
			}
			if least < 0 || distance < least {
				best, least = start, distance
			}
		}
		if least < 0 {
			return
		}
		for k := range length {
			if !quotesLine(quoted[k], printed[best+k]) {
				quoted[k] = strings.TrimRight(printed[best+k], " ")
			}
		}
		quoted, printed = quoted[min(length+1, len(quoted)):], printed[best+length:]
	}
}

func TestDocsLinkToWhatExists(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`)
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(readPage(t, page), -1) {
			assertLeadsSomewhere(t, page, filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page))), match[2])
		}
	}
}

func TestDocsThatCodeNamesExist(t *testing.T) {
	mention := regexp.MustCompile(`\b(docs/[a-z][\w/.-]*\.(?:md|json|yaml))(?:#([\w-]+))?`)
	for _, file := range append(pages(t), filesOf(t, "{{cmd,extension,internal,model,reports,scenarios}/**/*.{go,txt,yaml},testdata/scripts/*,.ci/*}")...) {
		for _, match := range mention.FindAllStringSubmatch(readPage(t, file), -1) {
			assertLeadsSomewhere(t, file, filepath.Join(repository, match[1]), match[2])
		}
	}
}

func assertLeadsSomewhere(t *testing.T, from, path, anchor string) {
	t.Helper()
	if _, err := os.Stat(path); !assert.NoError(t, err, from) || anchor == "" {
		return
	}
	var anchors []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(readPage(t, path), -1) {
		anchors = append(anchors, anchorOf(heading[1]))
	}
	assert.True(t, slices.Contains(anchors, anchor), "%s links to #%s, which %s does not have", from, anchor, path)
}

var punctuation = regexp.MustCompile(`[^\w -]`)

func anchorOf(heading string) string {
	return strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(heading, "")), " ", "-")
}

func TestDocsAreListedInTheReadme(t *testing.T) {
	readme := readPage(t, filepath.Join(repository, "README.md"))
	for _, page := range filesOf(t, "docs/**/*.md") {
		name := strings.TrimPrefix(filepath.ToSlash(page), repository+"/")
		assert.True(t, strings.Contains(readme, "("+name+")"), "the README does not list %s", name)
	}
}
