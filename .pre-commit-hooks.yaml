# pre-commit activates an environment that holds only cupath, and no fix is meant for that one.

- id: cupath
  name: cupath (requirement list)
  description: Fail unless the list will run on each --node.
  entry: >-
    sh -c 'unset VIRTUAL_ENV;
    for word; do shift; case $word in *.txt | *.in) set -- "$@" -r;; esac; set -- "$@" "$word"; done;
    exec cupath check "$@"' cupath
  language: python
  files: ^requirements\.txt$
  require_serial: true

- id: cupath-uv
  name: cupath (uv project)
  description: Fail unless what uv.lock holds will run on each --node.
  entry: >-
    sh -c 'unset VIRTUAL_ENV; list=$(uv export --frozen) &&
    printf "%s\n" "$list" | cupath check -r - "$@"' cupath
  language: python
  files: ^uv\.lock$
  pass_filenames: false

- id: cupath-poetry
  name: cupath (Poetry project)
  description: Fail unless what poetry.lock holds will run on each --node.
  entry: >-
    sh -c 'unset VIRTUAL_ENV; list=$(poetry export) &&
    printf "%s\n" "$list" | cupath check -r - "$@"' cupath
  language: python
  files: ^poetry\.lock$
  pass_filenames: false
