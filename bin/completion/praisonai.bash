# Completion for praisonai, praisonai-browser and browser. It asks the CLI, so it follows installed plugins.
_praisonai() {
  local line=${COMP_LINE:0:COMP_POINT} words word
  read -ra words <<< "$line"
  [[ $line == *[[:space:]] ]] && words+=('')
  # Bash replaces only what follows the last "=".
  local typed=${words[${#words[@]}-1]} kept=
  [[ $typed == *=* && $COMP_WORDBREAKS == *=* ]] && kept=${typed%=*}=
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    COMPREPLY+=("${word#"$kept"}")
  done < <(IFS=$'\n'; PRAISONAI_WORDS="${words[*]}" praisonai autocomplete words 2>/dev/null)
}
complete -o default -F _praisonai praisonai praisonai-browser browser
