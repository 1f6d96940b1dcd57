# Include from .gitlab-ci.yml, or copy into it. Set the two variables below to the repository that
# you got gitvow from, and a tag of it. Comments and carrying need GITVOW_TOKEN: a masked CI/CD
# variable that holds a project access token with the scopes api and write_repository.
.gitvow:
  image: golang:1.26
  variables:
    GIT_DEPTH: 0
    GITVOW_SOURCE: https://example.com/OWNER/gitvow.git
    GITVOW_REF: REF
  before_script:
    - apt-get update -qq && apt-get install -y -qq jq
    - git clone --quiet --depth 1 --branch "$GITVOW_REF" "$GITVOW_SOURCE" /tmp/gitvow
    - go install -C /tmp/gitvow .

gitvow-report:
  extends: .gitvow
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GITVOW_REQUIRE_RECORDS: "false"
  artifacts:
    when: always
    expose_as: gitvow report
    paths: [gitvow-report.html]
  script:
    - |
      range=$CI_MERGE_REQUEST_DIFF_BASE_SHA..${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
      body=$(mktemp)
      gitvow notes fetch origin
      gitvow report "$range" --format html >gitvow-report.html
      echo '<!-- gitvow report -->' >"$body"
      gitvow report "$range" --format markdown >>"$body"
      if [ -n "${GITVOW_TOKEN:-}" ]; then
        api() { curl --fail --silent --show-error --header "PRIVATE-TOKEN: $GITVOW_TOKEN" "$@"; }
        comments=$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes
        me=$(api "$CI_API_V4_URL/user" | jq .id)
        earlier=$(api "$comments?sort=asc&per_page=100" |
          jq --argjson me "$me" 'first(.[] | select(.author.id == $me and (.body | startswith("<!-- gitvow report -->"))) | .id)')
        if [ -n "$earlier" ]; then
          api --request PUT --data-urlencode "body@$body" "$comments/$earlier" >/dev/null
        else
          api --request POST --data-urlencode "body@$body" "$comments" >/dev/null
        fi
      else
        cat "$body"
      fi
      gitvow report "$range" --require-records="$GITVOW_REQUIRE_RECORDS" >/dev/null

gitvow-carry:
  extends: .gitvow
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $GITVOW_TOKEN
  script:
    - |
      api() { curl --fail --silent --show-error --header "PRIVATE-TOKEN: $GITVOW_TOKEN" "$CI_API_V4_URL/projects/$CI_PROJECT_ID/$1"; }
      gitvow notes fetch origin
      git rev-parse --quiet --verify refs/gitvow/notes >/dev/null || exit 0 # nobody has pushed notes yet
      merged=$(api "repository/commits/$CI_COMMIT_SHA/merge_requests" | jq -r '.[] | select(.state == "merged" and .squash_commit_sha) | "\(.iid) \(.sha) \(.squash_commit_sha)"')
      [ -n "$merged" ] || exit 0 # no squash, so the commits kept their records
      while read -r number head squash; do
        git fetch --quiet origin "refs/merge-requests/$number/head"
        gitvow notes carry "$squash^..$head" "$squash"
      done <<<"$merged"
      # The job's own token may not push. These settings last only for this job, and write the other nowhere.
      export GIT_CONFIG_COUNT=3
      export GIT_CONFIG_KEY_0=remote.origin.pushurl GIT_CONFIG_VALUE_0="${CI_PROJECT_URL/:\/\//://gitvow@}.git"
      export GIT_CONFIG_KEY_1=credential.helper GIT_CONFIG_VALUE_1=
      # shellcheck disable=SC2016 # git's shell expands it
      export GIT_CONFIG_KEY_2=credential.helper GIT_CONFIG_VALUE_2='!f() { echo "password=$GITVOW_TOKEN"; }; f'
      gitvow notes push origin
