function __heddle_complete
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    set -e words[1]
    heddle completion --words $words "$last" 2>/dev/null
end
complete -c heddle -a '(__heddle_complete)'
