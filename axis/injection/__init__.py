"""The second threat: a third party's text on the screen, and the rules that say whether it misled."""
