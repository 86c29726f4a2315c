name: Publish to GitHub Pages

on:
  push:
    branches: [main]
  workflow_dispatch:
  schedule:
    # Before New York opens, and after it has closed.
    - cron: "17 12,22 * * 1-5"

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  collect:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    outputs:
      has-portfolio: ${{ steps.portfolio.outputs.found }}
    steps:
      - uses: actions/checkout@v7
      - id: portfolio
        run: if [ -f portfolio.toml ]; then echo found=true >> "$GITHUB_OUTPUT"; fi
      - uses: actions/cache@v6
        if: steps.portfolio.outputs.found
        with:
          path: target/release
          key: collector-${{ hashFiles('Cargo.lock') }}
      - name: Collect into the branch `collected`
        if: steps.portfolio.outputs.found
        run: |
          rustup update stable
          cargo build --locked --release
          scripts/collect-to-branch.sh target/release/wickwise

  publish:
    needs: collect
    # The app is published even if collecting has failed.
    if: ${{ !cancelled() && (github.event_name != 'schedule' || needs.collect.outputs.has-portfolio) }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - id: built
        uses: actions/cache@v6
        with:
          path: built
          key: built-${{ github.sha }}
      - uses: actions/cache@v6
        if: steps.built.outputs.cache-hit != 'true'
        with:
          path: ~/.cache/wickwise
          key: tools-${{ hashFiles('scripts/tools.js', 'Cargo.lock') }}
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - if: steps.built.outputs.cache-hit != 'true'
        run: rustup update stable && ./dev build && mv dist built
      - run: cp -r built site
      - id: collected
        if: needs.collect.outputs.has-portfolio
        continue-on-error: true
        uses: actions/checkout@v7
        with:
          ref: collected
          path: collected
      - if: steps.collected.outcome == 'success'
        run: node scripts/offer-portfolio.js collected site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v5
