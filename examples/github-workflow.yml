# Copy to .github/workflows/gitvow.yml. For OWNER/gitvow@REF, put the repository
# that you got gitvow from, and a tag or commit of it.
name: gitvow

on:
  pull_request:
    types: [opened, reopened, synchronize, closed]

permissions: {}

jobs:
  report:
    if: github.event.action != 'closed'
    runs-on: ubuntu-latest
    concurrency:
      group: gitvow-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: OWNER/gitvow@REF
        id: gitvow
        with:
          require-records: false
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.gitvow.outputs.directory }}
        with:
          name: gitvow-report
          path: ${{ steps.gitvow.outputs.directory }}

  carry:
    if: github.event.action == 'closed' && github.event.pull_request.merged
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.ref }}
          fetch-depth: 0
      - uses: OWNER/gitvow@REF
