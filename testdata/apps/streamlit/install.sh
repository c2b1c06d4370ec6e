mkdir seed
cp desk.py seed
