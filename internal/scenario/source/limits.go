package source

// The limits on input. Each is far above real use, and is checked before the work that it bounds.
const (
	// MaxFileBytes bounds one file, after it is unzipped.
	MaxFileBytes = 256 << 20
	// MaxFiles bounds what one folder or glob may stand for.
	MaxFiles = 500_000
	// maxAlternatives bounds the globs that the braces of one stand for.
	maxAlternatives = 10_000
	// MaxDocuments bounds the documents and List items of one file.
	MaxDocuments = 1_000_000
	// MaxDocumentBytes bounds one document or List item. A server takes 3 MiB.
	MaxDocumentBytes = 32 << 20
	// MaxValues bounds the keys and values of one document or List item, with its aliases expanded.
	MaxValues = 2_000_000
	// MaxDepth bounds nesting.
	MaxDepth = 200
	// MaxExpansion bounds how many times its written size a document may be once its aliases are expanded.
	MaxExpansion = 100
	// MaxProblems bounds the problems that one Decoder collects, since each takes a search to word.
	MaxProblems = 500
)
