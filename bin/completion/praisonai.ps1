# Completion for praisonai, praisonai-browser and browser. It asks the CLI, so it follows installed plugins.
Register-ArgumentCompleter -Native -CommandName praisonai, praisonai-browser, browser -ScriptBlock {
  param($typed, $command, $cursor)
  $words = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
  $env:PRAISONAI_WORDS = ($words + $typed) -join [char]10
  try { $found = praisonai autocomplete words 2>$null } finally { $env:PRAISONAI_WORDS = $null }
  foreach ($line in $found) {
    $word, $description = $line -split [char]9
    if (-not $description) { $description = $word }
    [System.Management.Automation.CompletionResult]::new($word, $word, 'ParameterValue', $description)
  }
}
