package sandbox

import (
	"syscall"
	"time"
)

func processorTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // Neither call fails for a process's own handle.
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	return span(kernel) + span(user)
}

func span(t syscall.Filetime) time.Duration {
	const tick = 100 * time.Nanosecond
	return (time.Duration(t.HighDateTime)<<32 + time.Duration(t.LowDateTime)) * tick
}
