name: cupath
description: Fail unless a project, a requirement list, an artifact or an image will run on your GPUs

inputs:
  nodes:
    description: One node on each line. Each is a pair such as H100@580, or a lock that was made there.
    required: true
  requirements:
    description: Requirement lists to judge, one on each line.
  paths:
    description: Wheels, programs or directories to judge, one on each line.
  image:
    description: A container image to judge, as for --root.
  python:
    description: The interpreter, environment or project whose packages count.
  ignore:
    description: Packages and codes of findings that have no say, one on each line.
  working-directory:
    description: Where cupath runs.
    default: .

runs:
  using: composite
  steps:
    - name: Install what cupath needs to read wheels and images
      if: runner.os == 'Linux' && (inputs.paths != '' || inputs.image != '')
      shell: bash
      run: |
        sudo apt-get update
        sudo apt-get install -y libarchive-dev libisal-dev libzstd-dev libjansson-dev nettle-dev
    # The inputs come as variables, so that the shell never reads them as code.
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_NODES: ${{ inputs.nodes }}
        GATE_REQUIREMENTS: ${{ inputs.requirements }}
        GATE_PATHS: ${{ inputs.paths }}
        GATE_IMAGE: ${{ inputs.image }}
        GATE_PYTHON: ${{ inputs.python }}
        GATE_IGNORE: ${{ inputs.ignore }}
      run: |
        words=()
        # add PREFIX TEXT: one word for each line that is not blank.
        add() {
          while IFS=$' \t\r' read -r line; do
            if [[ $line ]]; then words+=("$1$line"); fi
          done <<< "$2"
        }
        add --node= "$GATE_NODES"
        if (( ${#words[@]} == 0 )); then
          echo "::error::The input 'nodes' is empty. Name the hardware, as in H100@580."
          exit 2
        fi
        add --root= "$GATE_IMAGE"
        add --python= "$GATE_PYTHON"
        add --ignore= "$GATE_IGNORE"
        add -r= "$GATE_REQUIREMENTS"
        words+=(--)
        add "" "$GATE_PATHS"
        if [[ $GATE_REQUIREMENTS$GATE_PATHS ]]; then command=check; else command=doctor; fi
        pipx run --spec "$GITHUB_ACTION_PATH" -- cupath "$command" "${words[@]}"
