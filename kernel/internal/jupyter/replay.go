package jupyter

import "sync"

// replayWindow is the least number of recent messages whose replay is noticed.
const replayWindow = 1 << 16

// fingerprint is the start of a signature.
type fingerprint [16]byte

// recentSet remembers between one and two windows of fingerprints.
type recentSet struct {
	mu           sync.Mutex
	young, older map[fingerprint]struct{}
}

// add remembers f, and reports whether it was new.
func (s *recentSet) add(f fingerprint) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, young := s.young[f]
	_, older := s.older[f]
	if young || older {
		return false
	}
	if s.young == nil || len(s.young) == replayWindow {
		s.young, s.older = map[fingerprint]struct{}{}, s.young
	}
	s.young[f] = struct{}{}
	return true
}
