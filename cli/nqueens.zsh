#compdef nqueens
local -a found=(${(f)"$(${~words[1]} --completions "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if [[ $found == / ]]; then _files; else _describe nqueens found; fi
