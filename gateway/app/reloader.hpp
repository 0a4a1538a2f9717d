#pragma once

#include <functional>
#include <thread>
#include <vector>

#include "app/interruption.hpp"
#include "app/target.hpp"
#include "service/gateway.hpp"
#include "service/inspection.hpp"

namespace sluice::app {

/// Keeps a gateway in step with its settings file, and logs what is doubtful in them.
///
/// It polls the file's stamp. That sees a write, a rename and a swapped link alike, also on mounts that send
/// no events.
class Reloader {
 public:
  /// `stamps` were taken before the gateway's settings were read. `on_reload` is called on another thread.
  Reloader(Target target, std::vector<FileStamp> stamps, service::Gateway& gateway,
           Interruption& interruption, std::function<void(const config::Settings&)> on_reload = {});

 private:
  void watch(const std::stop_token& stop);
  void reload();
  void begin_inspections();

  const Target target_;
  std::vector<FileStamp> stamps_;
  service::Gateway& gateway_;
  Interruption& interruption_;
  const std::function<void(const config::Settings&)> on_reload_;
  /// What listens was set up from these.
  const config::ServerSettings at_start_;
  std::vector<service::Inspection> inspections_;
  std::jthread thread_;
};

}  // namespace sluice::app
