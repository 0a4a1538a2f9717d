/* The example under the scheme `odd`, with its table changed as the variable ODDITY says. */
#define sluice_driver_entry example_entry
#include "../../sdk/example/tsv.c"
#undef sluice_driver_entry

static int is(const char* oddity) {
  const char* chosen = getenv("ODDITY");
  return chosen && strcmp(chosen, oddity) == 0;
}

__attribute__((visibility("default"))) const sluice_driver* sluice_driver_entry(void) {
  static struct {
    sluice_driver known;
    char from_a_later_header[4096];
  } table;
  sluice_driver* driver = &table.known;
  *driver = *example_entry();
  driver->schemes = is("capitals") ? "Odd" : is("taken") ? "odd tsv" : "odd";
  if (is("version 2")) driver->abi_version = 2;
  if (is("no fetch")) driver->fetch = NULL;
  if (is("only begin") || is("shorter")) driver->begin = tsv_ping;
  if (is("shorter")) driver->struct_size = offsetof(sluice_driver, cancel);
  if (is("longer")) driver->struct_size = sizeof table;
  return is("null") ? NULL : driver;
}
