# This one version of fish takes the subcommand for `git git-okstra`, and so never finds its completion.
if test "$version" = 3.6.0
    complete -c git -f -n '__fish_git_using_command okstra' -a '(__fish_git_complete_custom_command okstra)'
end
