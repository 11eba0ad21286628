package render

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/input"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// mapping is one entry of repos. It holds for its URL and all below it, and if it has a revision only for that.
type mapping struct {
	segments         []string
	revision, folder string
}

var (
	urlScheme  = regexp.MustCompile(`(?i)^(git::)?[a-z][a-z0-9+]*://`)
	urlUser    = regexp.MustCompile(`^[^/]*@`)
	urlPort    = regexp.MustCompile(`^([^/:]*):(\d+/)?`)
	urlSecrets = regexp.MustCompile(`(?i)^(https?://)[^/]*@`)
)

func hasScheme(url string) bool { return urlScheme.MatchString(url) }

// segmentsOf gives the same for all the ways of writing a repository's URL.
func segmentsOf(url string) (segments []string) {
	url, _, _ = strings.Cut(url, "?")
	url = urlPort.ReplaceAllString(urlUser.ReplaceAllString(urlScheme.ReplaceAllString(url, ""), ""), "$1/")
	for segment := range strings.FieldsFuncSeq(url, func(c rune) bool { return c == '/' }) {
		segments = append(segments, strings.TrimSuffix(segment, ".git"))
	}
	return segments
}

func shownURL(url string) string { return urlSecrets.ReplaceAllString(url, "$1") }

func (s *session) readMappings() error {
	for _, key := range slices.Sorted(maps.Keys(s.spec.Repos)) {
		folder, err := s.admit(s.spec.Repos[key])
		if err != nil {
			return err
		}
		url, revision, _ := strings.Cut(key, "#")
		s.mappings = append(s.mappings, mapping{segmentsOf(url), revision, folder})
	}
	slices.SortStableFunc(s.mappings, func(a, b mapping) int {
		return cmp.Or(len(b.segments)-len(a.segments), len(b.revision)-len(a.revision))
	})
	return nil
}

// below gives the path that a URL stands for if it starts with the mapping's.
func (m mapping) below(url string) (string, bool) {
	segments := segmentsOf(url)
	if len(m.segments) == 0 || len(segments) < len(m.segments) || !slices.EqualFunc(m.segments, segments[:len(m.segments)], strings.EqualFold) {
		return "", false
	}
	return filepath.Join(m.folder, filepath.Join(segments[len(m.segments):]...)), true
}

// mapped finds a URL among the repos, and then among the remotes of the source's own repository.
func (j *job) mapped(url, revision string) (path string, found bool) {
	mappings := slices.Clip(j.mappings)
	for _, remote := range j.remotes() {
		mappings = append(mappings, mapping{segments: segmentsOf(remote), folder: j.repository})
	}
	for _, m := range mappings {
		if path, found := m.below(url); found && (m.revision == "" || m.revision == revision) {
			if m.revision == "" {
				j.checkRevision(url, revision, m.folder)
			}
			return path, true
		}
	}
	return "", false
}

// checkout finds the folder of a Git repository. The probe is a path that it must have, if it is only guessed at.
func (j *job) checkout(url, revision, probe string) (string, error) {
	if folder, found := j.mapped(url, revision); found {
		return j.resolve(folder)
	}
	if !j.mayBeOwn(url, probe) {
		return "", unmapped(url)
	}
	j.app.warnings = append(j.app.warnings, warn.SourceAssumed.With(fmt.Sprintf(
		"%s is taken to be the repository in %s, though no Git remote there says so; to confirm or change that, add %s to the source",
		shownURL(url), j.name(j.repository), mappingLine(url, slashed(j.home, j.repository)))))
	j.checkRevision(url, revision, j.repository)
	return j.repository, nil
}

// mayBeOwn recognises a fork by its name, and a copy with no remote by its name or by what it holds.
func (j *job) mayBeOwn(url, probe string) bool {
	nameOf := func(url string) string { return strings.ToLower(filepath.Base(filepath.Join(segmentsOf(url)...))) }
	probe, _, _ = strings.Cut(probe, "*")
	path := filepath.Join(j.repository, probe)
	if !source.Within(j.repository, path) || !j.exists(path) {
		return false
	}
	remotes := j.remotes()
	if len(remotes) == 0 {
		return path != j.repository || nameOf(url) == strings.ToLower(filepath.Base(j.repository))
	}
	return slices.ContainsFunc(remotes, func(remote string) bool { return nameOf(remote) == nameOf(url) })
}

func mappingLine(url, folder string) string {
	return fmt.Sprintf("repos: {%q: %s}", shownURL(url), folder)
}

func unmapped(url string) gap {
	cause := "the repository " + shownURL(url) + " is not mapped to a folder, so nothing is read from it"
	cure := "check it out, and add " + mappingLine(url, "FOLDER") + " to the source"
	if isYAML(url) {
		cause = shownURL(url) + " is not mapped to a file, so it is not read"
		cure = "download it, and add " + mappingLine(url, "FILE") + " to the source"
	}
	return gap{source.Problem{Cause: cause, Cure: cure}, warn.RepositoryNotMapped}
}

// checkRevision warns where the working tree is read in place of a revision that it may not be.
func (j *job) checkRevision(url, revision, folder string) {
	head := strings.TrimPrefix(j.gitFile(folder, "HEAD"), "ref: refs/heads/")
	branch := strings.TrimPrefix(revision, "refs/heads/")
	if slices.Contains([]string{"", "HEAD", "main", "master", head}, branch) {
		return
	}
	j.app.warnings = append(j.app.warnings, warn.SourceAssumed.With(fmt.Sprintf(
		"%s is read as it stands for the revision %s of %s; to confirm or change that, add %s to the source",
		j.name(folder), source.Quote(revision), shownURL(url), mappingLine(url+"#"+revision, "FOLDER"))))
}

var remoteURL = regexp.MustCompile(`(?m)^\s*(?:\[remote .*\n(?:[^\[].*\n)*?)\s*url\s*=\s*"?([^\s"]*(?:://|@)[^\s"]*)`)

// remotes lists the URLs that the source's repository was cloned from or pushes to.
func (s *session) remotes() (urls []string) {
	for _, match := range remoteURL.FindAllStringSubmatch(s.gitFile(s.repository, "config"), -1) {
		urls = append(urls, match[1])
	}
	return urls
}

// gitFile reads one of Git's own files, which no commit can change. A linked worktree has some in its main checkout.
func (s *session) gitFile(checkout, name string) string {
	read := func(path string) string {
		file, _ := s.files.ReadRaw(s.native(path), "") // what is missing says nothing
		return strings.TrimSpace(string(input.Text(file.Text())))
	}
	folder := filepath.Join(checkout, ".git")
	if elsewhere, linked := strings.CutPrefix(read(folder), "gitdir: "); linked {
		folder = s.from(checkout, elsewhere)
	}
	return cmp.Or(read(filepath.Join(folder, name)), read(filepath.Join(s.from(folder, read(filepath.Join(folder, "commondir"))), name)))
}
