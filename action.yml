name: gitvow
description: Reports on a pull request's agent work, and carries its records over a squash or rebase merge.

inputs:
  token:
    description: Posts the comment. Notes are fetched and pushed with the checkout's credentials.
    default: ${{ github.token }}
  comment:
    description: Whether to keep the report in a comment. It is always in the job's summary.
    default: "true"
  require-records:
    description: Whether to fail when a commit looks agent-made and has no record.
    default: "false"

outputs:
  directory:
    description: Holds report.md, report.html and report.json, unless the pull request is closed.
    value: ${{ steps.report.outputs.directory }}

# Everything that a pull request's author can choose reaches the shell as a variable or a file.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build gitvow
      shell: bash
      env:
        SOURCE: ${{ github.action_path }}
      run: |
        CGO_ENABLED=0 GOWORK=off go build -C "$SOURCE" -buildvcs=false -o "$RUNNER_TEMP/gitvow/bin/" .
        echo "$RUNNER_TEMP/gitvow/bin" >>"$GITHUB_PATH"

    - name: Fetch
      shell: bash
      env:
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        if [ -z "$NUMBER" ]; then
          echo "::error::gitvow runs on pull_request events"
          exit 1
        fi
        git fetch --quiet origin "refs/pull/$NUMBER/head"
        gitvow notes fetch origin

    # Only for the report: what a fork says is never pushed.
    - name: Fetch a fork's notes
      if: github.event.action != 'closed' && github.event.pull_request.head.repo.full_name != github.repository
      shell: bash
      env:
        FORK: ${{ github.event.pull_request.head.repo.clone_url }}
      run: |
        git config remote.gitvow-fork.url "$FORK"
        gitvow notes fetch gitvow-fork || echo "::warning::The fork's notes could not be fetched."

    - name: Report
      id: report
      if: github.event.action != 'closed'
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
        HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        out=$RUNNER_TEMP/gitvow/report
        mkdir -p "$out"
        gitvow report "$BASE..$HEAD" --format markdown >"$out/report.md"
        gitvow report "$BASE..$HEAD" --format html >"$out/report.html"
        gitvow report "$BASE..$HEAD" --format json >"$out/report.json"
        cat "$out/report.md" >>"$GITHUB_STEP_SUMMARY"
        echo "directory=$out" >>"$GITHUB_OUTPUT"

    - name: Comment
      if: github.event.action != 'closed' && inputs.comment == 'true'
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        body=$RUNNER_TEMP/gitvow/comment.md
        { echo '<!-- gitvow report -->' && cat "$RUNNER_TEMP/gitvow/report/report.md"; } >"$body"
        issues=repos/$GITHUB_REPOSITORY/issues
        earlier=$(gh api --paginate "$issues/$NUMBER/comments" \
          --jq '.[] | select(.user.type == "Bot" and (.body | startswith("<!-- gitvow report -->"))) | .id') || earlier=
        request=(--method POST "$issues/$NUMBER/comments")
        [ -z "$earlier" ] || request=(--method PATCH "$issues/comments/${earlier%%$'\n'*}")
        gh api --silent --field "body=@$body" "${request[@]}" ||
          echo "::warning::The report is only in the job's summary. A comment needs 'pull-requests: write', which a fork's pull request does not get."

    - name: Require records
      if: github.event.action != 'closed' && inputs.require-records == 'true'
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
        HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        gitvow report "$BASE..$HEAD" --require-records >/dev/null

    - name: Carry records over the merge
      if: github.event.action == 'closed' && github.event.pull_request.merged && github.event.pull_request.head.repo.full_name == github.repository
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        MERGE: ${{ github.event.pull_request.merge_commit_sha }}
      run: |
        git rev-parse --quiet --verify refs/gitvow/notes >/dev/null || exit 0 # nobody has pushed notes yet
        gitvow notes carry "$BASE..$HEAD" "$MERGE"
        gitvow notes push origin
