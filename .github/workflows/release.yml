# A tag such as v0.2.0 tests and builds on each system, and drafts a release. Run by hand, it only leaves the folder as an artefact.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"
  TOOLS: maturin==1.17.0 ziglang==0.17.1

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: windows, runner: windows-2022, targets: x86_64-pc-windows-msvc }
          - { platform: linux, runner: ubuntu-24.04, targets: x86_64-unknown-linux-gnu }
          - { platform: arm, runner: ubuntu-24.04-arm, targets: aarch64-unknown-linux-gnu }
          - { platform: macos, runner: macos-15, targets: "aarch64-apple-darwin,x86_64-apple-darwin" }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.targets }},wasm32-unknown-unknown
      - run: xargs pip install <<<"$TOOLS"
      - run: cargo test --workspace --locked
      - run: cargo xtask build ${{ matrix.platform }}
      - name: The wheel tells the program's story
        env:
          PYTHONUTF8: "1"
        run: |
          pip install target/binaries/*/*.whl
          hash=$(python bindings/python/sample/village.py | tail -1 | tr -d '\r')
          "$(echo target/binaries/*)/parlour" run village --steps 200 --json | tail -1 | grep "\"hash\":\"$hash\""
      - uses: actions/upload-artifact@v4
        with:
          name: binaries-${{ matrix.platform }}
          path: target/binaries

  assemble:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: xargs pip install <<<"$TOOLS"
      - uses: actions/download-artifact@v4
        with:
          pattern: binaries-*
          merge-multiple: true
          path: target/binaries
      - run: |
          folder=$(cargo xtask release --built)
          echo "RELEASE=$folder" >>"$GITHUB_ENV"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: ${{ env.RELEASE }}
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [ "$(basename "$RELEASE")" = "parlour-${GITHUB_REF_NAME#v}" ] || { echo "the tag is not the version in Cargo.toml"; exit 1; }
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Parlour $GITHUB_REF_NAME" --notes "" "$RELEASE"/*
      - name: Tag the Unity package, which the Package Manager can then install from git
        if: github.ref_type == 'tag'
        run: |
          tar --extract --file "$RELEASE"/org.parlour.engine-*.tgz --directory "$RUNNER_TEMP"
          export GIT_INDEX_FILE=$RUNNER_TEMP/index
          git --work-tree "$RUNNER_TEMP/package" add --all
          commit=$(git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR_ID+$GITHUB_ACTOR@users.noreply.github.com" \
            commit-tree "$(git write-tree)" -m "The Unity package of $GITHUB_REF_NAME")
          git push origin "$commit:refs/tags/unity-$GITHUB_REF_NAME"
