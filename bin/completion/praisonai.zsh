# Completion for praisonai, praisonai-browser and browser. It asks the CLI, so it follows installed plugins.
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
_praisonai() {
  local -a found
  found=(${(f)"$(PRAISONAI_WORDS=${(F)words[1,CURRENT]} praisonai autocomplete words 2>/dev/null)"})
  found=(${${found/$'\t'/:}%:})
  if (( $#found )); then _describe praisonai found; else _files; fi
}
compdef _praisonai praisonai praisonai-browser browser
