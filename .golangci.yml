version: "2"
linters:
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - gocyclo
    - gosec
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    gocyclo:
      min-complexity: 40 # the flat switches of the interpreter and the decoders are the largest
    gosec:
      excludes:
        - G115 # an emulator narrows and wraps integers on purpose
        - G103 # native code and Go share memory
        - G104 # errcheck does this
        - G204 # compilers and oracles are run by name
        - G304 # users name the files
        - G306 # outputs get the user's umask
        - G404 # randomness must be repeatable
    errcheck:
      exclude-functions:
        - (*os.File).Close # only ever on files opened for reading
        - (io/fs.File).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
formatters:
  enable:
    - gofmt
