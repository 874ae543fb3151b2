package policyc;

/** A question for the host's judge. Answer it with {@link Action#withScore} and check again. */
public final class Review {
    private final String rule;
    private final String question;
    private final int steps;

    Review(Unpacker in) {
        rule = in.text();
        question = in.text();
        steps = in.unit();
    }

    /** The rule that asks. */
    public String getRule() {
        return rule;
    }

    /** What to ask. */
    public String getQuestion() {
        return question;
    }

    /** How many steps the judge should see, this one included. */
    public int getSteps() {
        return steps;
    }

    @Override
    public String toString() {
        return rule + ": " + question;
    }
}
