package grotto.server.lotus;

import com.google.common.collect.ImmutableList;

/** A lotus-miner gives each worker to only one of its three schedulers. */
public enum WorkerRole {
  SEALING(3, "seal/v0/commit/2", "seal/v0/provereplicaupdate/2"),
  WINDOW_POST(2, "post/v0/windowproof"),
  WINNING_POST(2, "post/v0/winningproof");

  /** Enough concurrent tasks to overlap witnesses and transfers with a device's work. */
  final int tasksPerDevice;

  final ImmutableList<String> taskTypes;

  WorkerRole(int tasksPerDevice, String... taskTypes) {
    this.tasksPerDevice = tasksPerDevice;
    this.taskTypes = ImmutableList.copyOf(taskTypes);
  }
}
