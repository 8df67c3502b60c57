# Fish's completion of git passes `git okstra` on to that of git-okstra.

function __git_okstra_complete
    set -l words (commandline -opc)
    set -l partial (commandline -ct)
    # The value in --flag=value is suggested by itself.
    set -l flag (string match -r -- '^--[^=]+=' "$partial")
    for line in (git okstra complete "--partial=$partial" -- $words[2..] 2>/dev/null)
        if test "$line" = :files
            set -l path (string replace -r -- '^--[^=]+=' '' "$partial")
            printf '%s\n' "$flag"(__fish_complete_path "$path")
        else
            printf '%s\n' "$flag$line"
        end
    end
end

complete -c git-okstra -f -a '(__git_okstra_complete)'
