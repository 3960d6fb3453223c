package page

import "slices"

const maxDigests = 32

// Digests let a site's later pages know a secret that was entered on an earlier one. Each is
// the id of a key and a digest, which says nothing without that key: see secrets/entered.js.
type Digests [][2]int32

// add keeps the newest.
func (d *Digests) add(more Digests) {
	if d == nil {
		return
	}
	for _, digest := range more[max(len(more)-maxDigests, 0):] {
		if !slices.Contains(*d, digest) {
			*d = append((*d)[max(len(*d)+1-maxDigests, 0):], digest)
		}
	}
}
