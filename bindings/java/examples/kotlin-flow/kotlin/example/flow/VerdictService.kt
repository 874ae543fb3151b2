package example.flow

import android.accessibilityservice.AccessibilityService
import android.view.accessibility.AccessibilityEvent
import kotlinx.coroutines.channels.awaitClose
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.callbackFlow
import kotlinx.coroutines.flow.conflate
import policyc.Guard
import policyc.Verdict
import policyc.android.Watcher

/** A service that gives its verdicts as a [Flow]. */
abstract class VerdictService : AccessibilityService() {
    private var watcher: Watcher? = null

    /**
     * Watches for as long as it is collected, which one collector may do at a time, on the main thread.
     * `null` means that none of the policy's apps is on show. A slow collector gets only the newest verdict.
     */
    protected fun verdicts(guard: Guard): Flow<Verdict?> =
        callbackFlow {
            check(watcher == null) { "the verdicts are already being collected; share them with shareIn" }
            val listener =
                object : Watcher.Listener {
                    override fun onVerdict(verdict: Verdict) {
                        trySend(verdict)
                    }

                    override fun onAway() {
                        trySend(null)
                    }
                }
            watcher = Watcher(this@VerdictService, guard, listener)
            awaitClose {
                watcher?.close()
                watcher = null
            }
        }.conflate()

    override fun onAccessibilityEvent(event: AccessibilityEvent) {
        watcher?.onEvent(event)
    }

    override fun onInterrupt() = Unit
}
