"""What the house can do. Each folder is one skill, offered through the `relay_skills` hook."""
