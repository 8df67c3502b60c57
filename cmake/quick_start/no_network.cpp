// The linker sends libgit2's calls for TLS certificates, SSH and Kerberos here.

// NOLINTBEGIN(readability-identifier-naming): `--wrap` dictates the names
extern "C" {

int __wrap_git_mbedtls_stream_global_init() {
  return 0;
}

int __wrap_git_transport_ssh_global_init() {
  return 0;
}

int __wrap_git_smart_subtransport_ssh(void* /*result*/, void* /*owner*/, void* /*parameter*/) {
  return -1;
}

int __wrap_git_http_auth_negotiate(void* /*result*/, const void* /*url*/) {
  return -1;
}
}
// NOLINTEND(readability-identifier-naming)
