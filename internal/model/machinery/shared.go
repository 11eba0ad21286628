package machinery

// Shared holds a large value that few plays change. A fork of the world has the very same value until it first does.
// The value must lead to nothing else that a play changes, and to no function.
type Shared[T any] struct {
	value T
	// owner is the Shared that may change the value. A fork takes that over as it is, and so has another address.
	owner *Shared[T]
}

// Read returns the value, which must not be changed.
func (s *Shared[T]) Read() T { return s.value }

// Write returns the value for a change. The first call in each fork, and in the original, replaces it by a clone.
func (s *Shared[T]) Write(clone func(T) T) *T {
	if s.owner != s {
		s.value, s.owner = clone(s.value), s
	}
	return &s.value
}
