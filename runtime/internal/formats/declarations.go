package formats

import "encoding/json"

// DeclarationsKey names the entry, in the metadata of a Parquet or Arrow file, that holds Declarations.
const DeclarationsKey = "tabdat.declarations"

const declarationsVersion = 1

// Declarations is what panel, stset and svyset declared, with variables by name and those left out empty.
// It is kept in users' files: add to it, and change the version if a reader that ignores the addition would be wrong.
type Declarations struct {
	Version  int       `json:"version"`
	Panel    *Panel    `json:"panel,omitempty"`
	Survival *Survival `json:"survival,omitempty"`
	Survey   *Survey   `json:"survey,omitempty"`
}

// Panel is a state.Panel in a file.
type Panel struct {
	ID         string `json:"id,omitempty"`
	Time       string `json:"time,omitempty"`
	Period     string `json:"period"`
	Delta      int64  `json:"delta"`
	Zone       string `json:"zone"`
	DeclaredBy string `json:"declared_by"`
}

// Survival is a state.Survival in a file.
type Survival struct {
	Time    string `json:"time"`
	Failure string `json:"failure,omitempty"`
	FailsAt []any  `json:"fails_at,omitempty"`
}

// Survey is a state.Survey in a file.
type Survey struct {
	Unit       string `json:"unit,omitempty"`
	Weight     string `json:"weight,omitempty"`
	Strata     string `json:"strata,omitempty"`
	Correction string `json:"fpc,omitempty"`
}

// Encode gives the value for DeclarationsKey, or "" if nothing is declared.
func (d Declarations) Encode() (string, error) {
	if d == (Declarations{}) {
		return "", nil
	}
	d.Version = declarationsVersion
	text, err := json.Marshal(d)
	return string(text), err
}

// DecodeDeclarations reads what Encode wrote. Whether that fits the data is for the caller to check.
func DecodeDeclarations(text string) (d Declarations, err error) {
	// The version is set even if another field has a type that is new.
	err = json.Unmarshal([]byte(text), &d)
	switch {
	case d.Version > declarationsVersion:
		return Declarations{}, Errorf("its declarations are from a newer TabDat")
	case err != nil || d.Version < 1:
		return Declarations{}, DamagedDeclarations()
	}
	return d, nil
}

// DamagedDeclarations is the error for declarations that no TabDat wrote.
func DamagedDeclarations() *Error { return Errorf("its declarations are damaged") }
