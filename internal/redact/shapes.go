package redact

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"safari/assets"
)

// shapeTable is assets.SecretShapes. Names are in lower case, without - and _.
type shapeTable struct {
	// KeyPrefixes are those that services give their keys, so that scanners can
	// find them, each with the least length of what follows.
	KeyPrefixes map[string]int
	// PublicNames are exceptions to SecretEndings.
	AmbiguousNames, PublicNames, SecretNames, SecretEndings []string
	// CSRFPatterns are regular expressions for names as an address writes them.
	CSRFPatterns []string
	// CardIssuers each have the lowest and highest first two digits, and then the lengths.
	CardIssuers [][]int
	// CardNames may be joined to a card's number, as in Visa-4012….
	CardNames []string
	// BeforeOtherNumbers are regular expressions for what shows that a number is no card's: a label or, before its groups, an IBAN's start.
	BeforeOtherNumbers []string
	BeforeOtherGroups  []string
	// RoutingPattern is one for the names of parameters that say what a request does.
	RoutingPattern string

	names map[string]secrecy
	// prefixes are the KeyPrefixes by their first byte.
	prefixes map[byte][]string
}

var shapes = sync.OnceValue(func() *shapeTable {
	table := &shapeTable{names: map[string]secrecy{}, prefixes: map[byte][]string{}}
	if err := json.Unmarshal(assets.SecretShapes, table); err != nil {
		panic(err) // embedded at build time
	}
	for kind, names := range [][]string{public: table.PublicNames, ambiguous: table.AmbiguousNames, secret: table.SecretNames} {
		for _, name := range names {
			table.names[name] = secrecy(kind)
		}
	}
	for prefix := range table.KeyPrefixes {
		table.prefixes[prefix[0]] = append(table.prefixes[prefix[0]], prefix)
	}
	return table
})

var csrfName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.Join(shapes().CSRFPatterns, "|"))
})

// NamesCSRFToken reports whether a parameter of this name holds a token against forged requests.
func NamesCSRFToken(name string) bool { return csrfName().MatchString(name) }

var routingParameter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.TrimSuffix(shapes().RoutingPattern, "$") + `=[\w./:-]{1,80}$`)
})

// RoutesRequest reports whether a parameter says what a request does, and so may be stored.
func RoutesRequest(name, value string) bool {
	return routingParameter().MatchString(name + "=" + value)
}

func secrecyOf(name []byte) secrecy {
	table := shapes()
	if kind, listed := table.names[string(name)]; listed {
		return kind
	}
	for _, ending := range table.SecretEndings {
		if from := len(name) - len(ending); from >= 0 && string(name[from:]) == ending {
			return secret
		}
	}
	return public
}
