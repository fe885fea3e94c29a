"""The warband screen: founding, hiring, buying and selling, for any ruleset that has lists."""
