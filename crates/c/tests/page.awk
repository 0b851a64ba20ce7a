# Turns a page of the manual into a bash script that tries its samples, in order.
#
#   c, cpp, cmake   is saved under the name in its first line, a comment
#   sh              is run
#   console         each "$ command" is run, and must print the lines after it

function end_command() {
  if (command != "") printf "%s >printed\ndiff - printed <<'SAMPLE'\n%sSAMPLE\n", command, output
  command = output = ""
}

/^```$/ {
  if (language ~ /^(c|cpp|cmake)$/) print "SAMPLE"
  end_command()
  language = ""
  next
}
/^```(c|cpp|cmake)$/ {
  language = substr($0, 4)
  getline
  print "cat >" $2 " <<'SAMPLE'"
  print
  next
}
/^```(sh|console)$/ { language = substr($0, 4); next }
/^```/ { print "echo 'a sample in an unknown language' >&2; exit 1" }
language == "console" && /^\$ / { end_command(); command = substr($0, 3); next }
language == "console" { output = output $0 "\n"; next }
language != ""
