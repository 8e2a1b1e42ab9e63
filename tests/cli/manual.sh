#!/usr/bin/env bash
# The manual page and the completions, in the real shells.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
SHARE=$(dirname "$REIN")/share/

# typed SHELL TEXT: the line as that interactive shell leaves it after TEXT and a tab.
typed() {
	local setup
	case $1 in
	bash) setup="source $SHARE/rein" ;;
	zsh) setup="fpath=($SHARE \$fpath); autoload compinit; compinit -u -D" ;;
	fish) fish -Nc 'source $argv[1]/rein.fish; complete -C $argv[2]' "$SHARE" "$2" | cut -f 1 && return ;;
	esac
	zsh -fc '
		zmodload zsh/zpty
		zpty shell "TERM=dumb $1 -i"
		zpty -w shell "$2; rein() { echo \"<\$*>\"; }; echo SET\"\"UP"
		zpty -r shell line "*SETUP*"
		zpty -w shell "$3"$'\''\t'\''" ; echo EN\"\"D"
		zpty -r shell line "*END*"
		echo "${${line##*<}%%>*}"' - "$([ "$1" = zsh ] && echo zsh -f || echo bash --norc)" "$setup" "$2"
}

# completes TEXT WORD: in each shell, a tab after TEXT makes its last word WORD.
completes() {
	local shell line
	for shell in bash zsh fish; do
		line=$(typed $shell "$1")
		equal "$shell ${line##* }" "$shell $2"
	done
}

test_case 'the manual page is well-formed, and has every command and option' '
	mandoc -T lint -W warning "$SHARE/rein.1"
	mandoc -T ascii -O width=200 "$SHARE/rein.1" | sed "s/.\x08//g" >page
	"$SHARE/../rein-manual" interface >interface
	while read -r command word _; do
		says "rein $command" page
		[[ $word != --* ]] || says "$word" page
	done <interface
	says "rein explain -- '\''cd src && rm -rf *'\''" page
'

test_case 'bash, zsh and fish complete commands, options, choices and files' '
	mkdir folder && touch transcript.jsonl
	completes "rein unin" uninstall
	completes "rein -C folder doc" doctor
	completes "rein check --no-c" --no-cache
	completes "rein check lint --stage sch" scheduled
	completes "rein check --format=sa" --format=sarif
	completes "rein change ar" archive
	completes "rein sessions --all tr" transcript.jsonl
	completes "rein check --file tr" transcript.jsonl
'

test_case 'no shell offers files where a command takes none' '
	touch transcript.jsonl
	for shell in bash zsh fish; do
		[[ $(typed $shell "rein check --component tr") != *transcript* ]]
	done
'

test_case 'docs/commands.md is what the command table gives' '
	"$SHARE/../rein-manual" markdown | diff "$SOURCE/docs/commands.md" - ||
		fail "run: cmake --build build --target docs"
'

test_done
