#include "parallel/runtime/machine.hpp"

#include "tests/support/helpers.hpp"

namespace nqueens::test {

TEST_CASE("the lowest limits of a version 2 control group and its ancestors apply") {
  const TemporaryDirectory root;
  root.write_file("proc/self/cgroup", "0::/pod/job\n");
  root.write_file("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  root.write_file("sys/fs/cgroup/pod/memory.max", "9000\n");
  root.write_file("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  root.write_file("sys/fs/cgroup/pod/job/memory.max", "4096\n");
  const os::ContainerLimits limits = os::read_container_limits(root.get_path());
  CHECK(limits.cpu_count == 3);
  CHECK(limits.memory_bytes == 4096);
  root.write_file("sys/fs/cgroup/pod/memory.high", "2048\n");
  CHECK(os::read_container_limits(root.get_path()).memory_bytes == 2048);
}

TEST_CASE("a version 1 control group has a quota, or -1") {
  const TemporaryDirectory root;
  root.write_file("proc/self/cgroup", "4:cpu,cpuacct:/docker/1\n");
  root.write_file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write_file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  CHECK_FALSE(os::read_container_limits(root.get_path()).cpu_count);
  root.write_file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  CHECK(os::read_container_limits(root.get_path()).cpu_count == 1);
}

TEST_CASE("a version 1 quota is found however its controllers are ordered") {
  for (const std::string directory : {"cpuacct,cpu", "cpu"}) {
    const TemporaryDirectory root;
    root.write_file("proc/self/cgroup", "5:cpuset:/\n4:cpuacct,cpu:/job\n");
    root.write_file("sys/fs/cgroup/" + directory + "/job/cpu.cfs_period_us", "100000\n");
    root.write_file("sys/fs/cgroup/" + directory + "/job/cpu.cfs_quota_us", "300000\n");
    CHECK(os::read_container_limits(root.get_path()).cpu_count == 3);
  }
}

TEST_CASE("processes divide the minimum of the CPU count and the CPU quota") {
  CHECK(parallel::get_threads_per_process(4, 64, {}) == 16);
  CHECK(parallel::get_threads_per_process(4, 64, {8, {}}) == 2);
  CHECK(parallel::get_threads_per_process(4, 2, {8, {}}) == 1);
}

}  // namespace nqueens::test
