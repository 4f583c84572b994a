package archive

import "context"

// UnpackCompanion copies a file that belongs with the table that Unpack takes, and gives its path and its name.
// Given the names of that table and of all files, pick gives the companion's place, or -1, for which the path is "".
func UnpackCompanion(ctx context.Context, from, member string, scratch func(extension string) string,
	pick func(table string, names []string) int,
) (to, name string, err error) {
	archive, files, err := open(from)
	if err != nil {
		return "", "", err
	}
	defer func() { _ = archive.Close() }()
	table, err := choose(files, member)
	if err != nil {
		return "", "", err
	}
	at := pick(nameOf(table), namesOf(files))
	if at < 0 {
		return "", "", nil
	}
	to = scratch(".companion")
	return to, nameOf(files[at]), extract(ctx, files[at], to)
}

// LeavesToTransport reports whether member names none of the archive's files, and its only table is a SAS transport file, which has members too.
func LeavesToTransport(from, member string) bool {
	archive, files, err := open(from)
	if err != nil {
		return false
	}
	defer func() { _ = archive.Close() }()
	_, unnamed := choose(files, member)
	only, err := choose(files, "")
	return unnamed != nil && err == nil && extensionOf(only) == ".xpt"
}
