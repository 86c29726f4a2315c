#!/usr/bin/env bash
# Runs one round of the collector for portfolio.toml, and pushes the result to the branch `collected`. The argument is
# the `wickwise` command. It keeps headlines and links only, since the articles are their publishers'.
set -euo pipefail

if git ls-remote --exit-code --heads origin collected > /dev/null; then
  git fetch --depth 1 origin collected
  git worktree add -B collected collected FETCH_HEAD
else
  git worktree add --detach collected
  git -C collected switch --orphan collected
fi

# Whatever has come is published, even if some feeds have failed.
"$1" collect portfolio.toml --out collected --headlines-only || [ $? -eq 3 ]

cd collected
git add --all -- . ':!.lock'
if ! git diff --cached --quiet; then
  git -c user.name=wickwise -c user.email=wickwise@localhost commit --quiet --message "Add collected news and prices"
  git push origin collected
fi
