#!/usr/bin/env bash
# Holds the docs against the program. A command's flags in the man page are those on the `.Op` and
# `.It` lines of its subsection, and of each subsection that it names with `.Sx`.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"

MANUAL=$SOURCE_DIR/man/git-okstra.1

# commands_under [WORD...]: every command that does something itself, by its full name.
commands_under() {
  local help word
  help=$(git okstra "$@" -h)
  if (($# > 0)) && [[ $help != *Subcommands:* || $help == *'  --'* ]]; then
    echo "$*"
  fi
  sed -n '/^Example:/q; s/^  \([a-z][a-z-]*\).*/\1/p' <<<"$help" | while read -r word; do
    commands_under "$@" "$word"
  done
}

# flags_in_help WORD...
flags_in_help() {
  git okstra "$@" -h | awk '/^  -/ && $1 != "-h,--help" { gsub(",", "\n", $1); print $1 }'
}

# part MACRO TITLE: the lines under that heading.
part() {
  awk -v macro="$1" -v heading="$1 $2" \
    '$1 == macro || $1 == ".Sh" { inside = $0 == heading; next } inside' "$MANUAL"
}

# flags_in_manual TITLE
flags_in_manual() {
  local title
  part .Ss "$1" |
    awk '/^\.(Op|It) / { for (i = 2; i < NF; i++) if ($i == "Fl") print "-" $(i + 1) }'
  part .Ss "$1" | sed -n 's/ [.,]$//; s/^\.Sx //p' | while read -r title; do
    flags_in_manual "$title"
  done
}

# in_sources PATTERN: the matches in the program's code.
in_sources() {
  grep -rhoE "$1" "$SOURCE_DIR/src" "$SOURCE_DIR/hooks" | sort -u
}

test_the_manual_has_every_command_and_no_other() {
  diff <(commands_under | sort) <(part .Sh COMMANDS | sed -n 's/^\.Ss //p' | sort)
}

test_each_command_has_the_flags_of_its_help_and_no_other() {
  local words count=0
  while read -r -a words; do
    diff <(flags_in_help "${words[@]}" | sort -u) <(flags_in_manual "${words[*]}" | sort -u) ||
      fail "'git okstra ${words[*]} -h' (<) and the manual (>) differ"
    count=$((count + 1))
  done < <(commands_under)
  ((count > 20))
}

test_the_help_lists_the_everyday_commands_first_and_the_plumbing_last() {
  expect 0 git okstra -h
  assert_equal "$(grep -x '[A-Z].*:' <<<"$OUT" | paste -s -d ' ')" \
    'Options: Every day: Plans, and work by hand: Reviews and results: Setting up: Plumbing: Example:'
  assert_contains "$OUT" $'Every day:\n  do '
  assert_contains "$(sed -n '/^Plumbing:/,/^$/p' <<<"$OUT")" $'\n  hook '
}

test_each_help_has_an_example_of_its_command_with_flags_that_exist() {
  local words example flag
  while read -r -a words; do
    example=$(git okstra "${words[@]}" -h | sed -n '/^Example:/,$p')
    assert_contains "$example" "git okstra${words[*]:+ ${words[*]}}"
    while read -r flag; do
      flags_in_help "${words[@]}" | grep -Fx -e "$flag" ||
        fail "the example of '${words[*]}' has the unknown flag $flag"
    done < <(grep -oE ' --?[a-z][a-z-]*' <<<"$example")
  done < <(echo && commands_under)
}

test_the_skills_name_only_commands_and_flags_that_exist() {
  local skills word commands
  skills=$(cat "$SOURCE_DIR"/templates/agents/skills/*/SKILL.md | sed 's/git rev-parse [a-z-]*//')
  commands=$(commands_under)
  while read -r word; do
    grep -Fx -e "$word" <<<"$commands" || fail "a skill names the unknown command '$word'"
  done < <(grep -oE 'git okstra (stage |review )?[a-z]+' <<<"$skills" |
    sed 's/^git okstra //' | sort -u)
  while read -r word; do
    [[ $word == --no-verify ]] || grep -qE "Fl ${word#-}( |$)" "$MANUAL" ||
      fail "a skill names the unknown flag $word"
  done < <(grep -oE -e '--[a-z][a-z-]*' <<<"$skills" | sort -u)
}

test_the_version_is_that_of_the_project() {
  expect 0 git okstra --version
  grep -F "project(git-okstra VERSION ${OUT#git okstra } " "$SOURCE_DIR/CMakeLists.txt"
}

test_the_manual_has_every_variable() {
  local name variables
  variables=$(in_sources 'OKSTRA_[A-Z_]+|variable\("[A-Z_]+' | sed 's/.*"//')
  for name in $variables; do
    case $name in
      OKSTRA_VERSION | PATH) ;;
      *) part .Sh ENVIRONMENT | grep -w "$name" || fail "the manual lacks the variable $name" ;;
    esac
  done
  [[ -n $variables ]]
}

# anchors_of PAGE: its headings, as GitHub names them in a link.
anchors_of() {
  sed -nE '/^#+ / { s/^#+ //; s/[^[:alnum:]_ -]//g; s/ /-/g; p; }' "$1" | tr '[:upper:]' '[:lower:]'
}

test_the_links_between_the_pages_lead_somewhere() {
  local page file anchor target
  for page in "$SOURCE_DIR"/*.md "$SOURCE_DIR"/docs/*.md; do
    while IFS='#' read -r file anchor; do
      target=$(dirname "$page")/${file:-$(basename "$page")}
      [[ -e $target ]] || fail "$page links to the missing '$file'"
      [[ -z $anchor ]] || anchors_of "$target" | grep -Fx -e "$anchor" ||
        fail "$page links to the missing heading '$file#$anchor'"
    done < <(grep -oE '\]\([^):]+\)' "$page" | sed 's/^..//; s/.$//')
  done
}

# paths_in PAGE: the source paths that it names in backticks. In a table whose rows start with a
# folder, a bare name is in the last such folder.
paths_in() {
  awk -F '`' '
    /^```/ { fenced = !fenced }
    fenced { next }
    !/^\|/ { folder = "" }
    /^\| `[a-z]+\/` \|/ { folder = $2 }
    {
      for (i = 2; i <= NF; i += 2) {
        if ($i !~ /^[A-Za-z0-9_.\/-]+$/ || $i !~ /\/|\.([ch]pp|sh|py|txt|yaml)$/) continue
        print ($i == folder ? "" : folder) $i
      }
    }' "$1"
}

test_the_source_paths_that_the_developers_pages_name_exist() {
  local path count=0 missing=
  for path in $(paths_in "$SOURCE_DIR/docs/architecture.md") $(paths_in "$SOURCE_DIR/CONTRIBUTING.md"); do
    [[ -e $SOURCE_DIR/$path || -e $SOURCE_DIR/src/$path ]] || missing+=" $path"
    count=$((count + 1))
  done
  [[ -z $missing ]] || fail "these do not exist:$missing"
  ((count > 100))
}

test_the_architecture_has_every_folder_of_the_source() {
  local folder
  for folder in "$SOURCE_DIR"/src/*/; do
    grep -F "| \`$(basename "$folder")/\` |" "$SOURCE_DIR/docs/architecture.md" ||
      fail "docs/architecture.md lacks '$folder'"
  done
}

run_tests
