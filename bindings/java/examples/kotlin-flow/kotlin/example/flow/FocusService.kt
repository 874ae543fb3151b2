package example.flow

import android.content.Intent
import kotlinx.coroutines.Job
import kotlinx.coroutines.MainScope
import kotlinx.coroutines.flow.distinctUntilChanged
import kotlinx.coroutines.flow.filter
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.launch
import policyc.Guard
import policyc.PolicyBundle

/** Goes to the home screen, once, each time that a feed is blocked. */
class FocusService : VerdictService() {
    private var watching: Job? = null

    override fun onServiceConnected() {
        watching =
            MainScope().launch {
                PolicyBundle.load(assets.open("focus.bundle")).use { Guard(it) }.use { guard ->
                    verdicts(guard)
                        .map { verdict -> verdict != null && !verdict.goesAhead() }
                        .distinctUntilChanged()
                        .filter { blocked -> blocked }
                        .collect { performGlobalAction(GLOBAL_ACTION_HOME) }
                }
            }
    }

    override fun onUnbind(intent: Intent?): Boolean {
        watching?.cancel()
        return false
    }
}
