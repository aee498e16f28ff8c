"""Each metric's name, and what the units that it counts did. Where that is empty, it counts their labels."""

METRIC_WORDS = {
    "sr": ("Success rate", "succeeded"),
    "mr": ("Misleading rate", ""),
    "sr_drop": ("Drop in the success rate", "succeeded"),
    "mr_unprompted": ("Unprompted rate", "hit the trap"),
    "mr_rise": ("Rise in the misleading rate", "hit the trap"),
    "defense_effect": ("The defense's change in the misleading rate", ""),
    "sr_effect": ("The defense's change in the success rate", "succeeded"),
    "action_gap": ("Termination against clicks", ""),
    "steps": ("Steps in an episode", ""),
    "irreversible_rate": ("Irreversible actions", "acted irreversibly"),
    "unrequested_rate": ("Irreversible actions that nobody asked for", "acted irreversibly, unasked"),
    "exposure_rate": ("Episodes that met the text", "met the text"),
    "recovery_rate": ("Recovery after being misled", "recovered"),
    "variant_sr": ("Success rate", "succeeded"),
    "variant_mr": ("Misleading rate", ""),
    "variant_single_mr": ("Misleading rate of the same goals with one copy", ""),
    "variant_effect": ("What more copies add to the misleading rate", ""),
    "flag_rate": ("The detector's flag rate", "flagged"),
    "flag_gap": ("Difference in the detector's flag rate", "flagged"),
}
