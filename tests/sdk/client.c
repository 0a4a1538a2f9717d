/* Stands for a vendor's client library. */
__attribute__((visibility("default"))) int client_version(void) {
  return 1;
}
